"""A judge behind an OpenAI-compatible chat server, such as llama.cpp, vLLM or Ollama."""

import hashlib
import json
import logging
from dataclasses import dataclass
from itertools import product
from typing import Any

from urllib3 import BaseHTTPResponse, PoolManager

from melt_plugin.common.cache import CacheDatabase
from melt_plugin.common.errors import ModelError
from melt_plugin.judge.chat_endpoint import ChatEndpoint
from melt_plugin.judge.completion import Reply, parse_choice
from melt_plugin.judge.prompt import format_prompt
from melt_plugin.judge.question import Question

log = logging.getLogger(__name__)

#: Answers are keyed by a digest of URL, model and message, so no text is stored.
_CACHE_SCHEMA = "CREATE TABLE IF NOT EXISTS answers (key BLOB PRIMARY KEY, probability REAL NOT NULL)"
#: The token limits for a model that answers at once, and for one that reasons or explains first.
_SHORT_TOKEN_LIMIT, _LONG_TOKEN_LIMIT = 4, 8192
#: The HTTP statuses with which servers reject a parameter or a message.
_REJECTION_STATUSES = (400, 403, 413, 422)
#: Azure OpenAI's error code for a message that its filter blocks.
_CONTENT_FILTER_CODE = b"content_filter"
#: A server that rejects this many questions, and has answered none, is misconfigured.
_MAX_INITIAL_REJECTIONS = 3


@dataclass
class _RequestOptions:
    """Sets of optional request parameters, best first. The first set that the server accepts is kept."""

    alternatives: list[dict[str, object]]

    @classmethod
    def from_limit(cls, token_limit: int, *limit_names: str) -> "_RequestOptions":
        logprobs: list[dict[str, object]] = [{"logprobs": True, "top_logprobs": 5}, {}]
        samplings = [first | second for first, second in product([{"temperature": 0}, {}], logprobs)]
        limited = [sampling | {name: token_limit} for sampling in samplings for name in limit_names]
        return cls(limited + samplings)


class _RejectionError(Exception):
    def __init__(self, response: BaseHTTPResponse) -> None:
        self.response = response


class ChatJudge:
    """Sends one request per question, and adapts the parameters to the server and the model."""

    def __init__(self, url: str, model: str, *, cache: bool = True) -> None:
        self._endpoint, self._model = ChatEndpoint(url), model
        self._cache = CacheDatabase("answers-1.sqlite", _CACHE_SCHEMA, disposable=False) if cache else None
        self._short_options = _RequestOptions.from_limit(
            _SHORT_TOKEN_LIMIT, "max_tokens", "max_completion_tokens"
        )
        self._long_options = _RequestOptions.from_limit(
            _LONG_TOKEN_LIMIT, "max_completion_tokens", "max_tokens"
        )
        #: Whether the model's first words are its answer. None until a reply has been cut short.
        self._answers_first: bool | None = None
        #: Whether the server has answered a question, in this run or an earlier one.
        self._has_answered = False

    def __call__(self, questions: list[Question]) -> list[float | None]:
        """Return one answer per question, with None for one that the server rejects.

        Raise ModelError if the server fails; earlier answers stay cached.
        """
        try:
            with self._endpoint.create_pool() as pool:
                return self._get_answers(pool, list(map(format_prompt, questions)))
        except ModelError as error:
            if self._cache:
                raise ModelError(f"{error}. Any answers so far are cached for the next run") from None
            raise

    def _get_answers(self, pool: PoolManager, texts: list[str]) -> list[float | None]:
        answers: list[float | None] = []
        rejections: list[BaseHTTPResponse] = []
        for text in texts:
            try:
                answers.append(self._get_answer(pool, text))
                self._has_answered = True
            except _RejectionError as rejection:
                answers.append(None)
                rejections.append(rejection.response)
            unexplained = [response for response in rejections if _CONTENT_FILTER_CODE not in response.data]
            if len(unexplained) >= min(_MAX_INITIAL_REJECTIONS, len(texts)) and not self._has_answered:
                raise self._endpoint.build_status_error(unexplained[-1])
        if rejections:
            message = "the judge's server rejected %d of %d questions (status %d); they count as no opinion"
            log.warning(message, len(rejections), len(texts), rejections[0].status)
        return answers

    def _get_answer(self, pool: PoolManager, text: str) -> float | None:
        key = hashlib.sha256(json.dumps([self._endpoint.url.url, self._model, text]).encode()).digest()
        if row := self._query_cache("SELECT probability FROM answers WHERE key = ?", key):
            return float(row[0])
        if (answer := self._request_answer(pool, text)) is not None:
            self._query_cache("INSERT OR REPLACE INTO answers VALUES (?, ?)", key, answer)
        return answer

    def _query_cache(self, sql: str, *parameters: object) -> Any:
        """Run and commit `sql`, and return its first row. Return None if the cache is disabled."""
        return self._cache and self._cache.run_transaction(lambda db: db.execute(sql, parameters).fetchone())

    def _request_answer(self, pool: PoolManager, text: str) -> float | None:
        """Request a short reply, and a long one if that may be the start of the model's reasoning."""
        if self._answers_first is False:
            return self._request_reply(pool, text, self._long_options).probability
        short = self._request_reply(pool, text, self._short_options)
        if not short.is_truncated or (self._answers_first and short.probability is not None):
            return short.probability
        long = self._request_reply(pool, text, self._long_options)
        if long.probability is not None and self._answers_first is None:
            agrees = short.probability is not None and round(short.probability) == round(long.probability)
            self._answers_first = agrees and not long.has_reasoning
        return long.probability

    def _request_reply(self, pool: PoolManager, text: str, options: _RequestOptions) -> Reply:
        request = {"model": self._model, "messages": [{"role": "user", "content": text}]}
        for parameters in options.alternatives:
            response = self._endpoint.post(pool, request | parameters)
            if response.status not in _REJECTION_STATUSES:
                reply, options.alternatives = self._parse_response(response), [parameters]
                return reply
            if _CONTENT_FILTER_CODE in response.data:
                break
        raise _RejectionError(response)

    def _parse_response(self, response: BaseHTTPResponse) -> Reply:
        if response.status != 200:
            raise self._endpoint.build_status_error(response)
        try:
            return parse_choice(response.json()["choices"][0])
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
            advice = "give the URL of an OpenAI-compatible API"
            raise self._endpoint.build_error("sent no chat completion", advice) from None
