// A list item is a pair, or an unmatched entity as { source } or { target }.

import { formatRelation } from "../evidence/evidence.js";

export const isPair = (item) => Boolean(item?.source && item.target);

/** Returns the API parameters that identify an item. */
export const toParameters = ({ source, target, relation } = {}) => ({
  source: source?.iri,
  target: target?.iri,
  relation,
});

export const getItemKey = (item) => JSON.stringify(toParameters(item));
export const isSamePair = (a, b) => getItemKey(a) === getItemKey(b);

/** Returns whether `item` is `pair` or one of its entities. */
export const itemMatchesPair = (item, pair) => isSamePair({ ...pair, ...item }, pair);

export const quotePair = (pair) =>
  `“${pair.source.label}” ${formatRelation(pair.relation)} “${pair.target.label}”`;
