openapi: 3.0.3
info:
  title: RobINT
  description: MELT's web interface for ontology matchers, annotation, a health check, and the review page's API.
  version: 1.0.0
paths:
  /match:
    post:
      summary: Match two graphs. The reply comes when the match is done.
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [source, target]
              properties:
                source: {type: string, format: binary, description: A graph; its content tells its syntax.}
                target: {type: string, format: binary, description: A graph; its content tells its syntax.}
                inputAlignment: {type: string, format: binary, description: Seeds or candidates.}
                parameters: {type: string, format: binary, description: A JSON or YAML map.}
          application/x-www-form-urlencoded:
            schema:
              type: object
              description: The same documents by URL, within the folders and hosts that the operator allows.
              required: [source, target]
              properties:
                source: {type: string, format: uri}
                target: {type: string, format: uri}
                inputAlignment: {type: string, format: uri}
                parameters: {type: string, format: uri}
      responses:
        "200":
          description: The alignment for a multipart request, and its URL for a form.
          content:
            application/xml:
              schema: {type: string}
            text/plain:
              schema: {type: string, format: uri}
        "400": {description: "A document, a URL, a parameter or the model cannot be used.", content: &cause {text/plain: {schema: {type: string}}}}
        "403": {description: The request comes from a page of another origin., content: *cause}
        "413": {description: The request is larger than --max-upload., content: *cause}
        "500": {description: The match failed or ran out of memory., content: *cause}
        "503": {description: The queue is full or the server is stopping., content: *cause}
  /annotate:
    post:
      summary: Find the best few terms of an ontology for each row of a list.
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [terms, ontology]
              properties:
                terms: {type: string, format: binary, description: "A table, or one term a line."}
                ontology: {type: string, format: binary, description: A graph; its content tells its syntax.}
                column: {type: string, description: The header of the terms' column.}
                sourceSheet: {type: string, description: The terms' sheet in a workbook.}
                sourceId: {type: string, description: The header of the terms' id column.}
                targetSheet: {type: string, description: The ontology's sheet in a workbook.}
                targetId: {type: string, description: The header of a term list's id column.}
                targetName: {type: string, description: The header of a term list's label column.}
                targetParent: {type: string, description: The header of a term list's parent column.}
                keepColumns: {type: boolean, description: Copy the table's other columns into the result.}
                top: {type: integer, minimum: 1, maximum: 1000, default: 5}
                format: {type: string, enum: [tsv, csv, xlsx, parquet, xml, sssom, owl, skos], default: tsv}
                threshold: {type: number, minimum: 0, maximum: 1, description: The minimum score.}
                targetPrefix: {type: array, items: {type: string}, description: Return only ids that start like this.}
                targetBranch: {type: array, items: {type: string}, description: Return only these terms and those below.}
                sourceLanguage: {type: string, description: An ISO 639 code. By default it is detected.}
      responses:
        "200": {description: Each row's candidates., content: {text/tab-separated-values: {schema: {type: string}}}}
        "400": {description: "A document, a field or the model cannot be used.", content: *cause}
        default: {description: "403, 413, 500 and 503, as for /match.", content: *cause}
  /crosswalk:
    post:
      summary: Place each term of one classification in another.
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [source, target]
              properties:
                source: {type: string, format: binary, description: The classification whose terms are placed.}
                target: {type: string, format: binary, description: The classification to place them in.}
                seeds: {type: string, format: binary, description: An alignment of known and rejected pairs.}
                level: {type: string, description: "leaves, or a depth from 1."}
                sourceName: {type: string, description: The header of the source's label column.}
                sourceParent: {type: string, description: The header of the source's parent column.}
                sourceSheet: {type: string, description: The terms' sheet in a workbook.}
                sourceId: {type: string, description: The header of the terms' id column.}
                targetSheet: {type: string, description: The ontology's sheet in a workbook.}
                targetId: {type: string, description: The header of a term list's id column.}
                targetName: {type: string, description: The header of a term list's label column.}
                targetParent: {type: string, description: The header of a term list's parent column.}
                top: {type: integer, minimum: 1, maximum: 1000, default: 1}
                format: {type: string, enum: [tsv, csv, xlsx, parquet, xml, sssom, owl, skos], default: tsv}
                threshold: {type: number, minimum: 0, maximum: 1, description: The minimum score.}
                targetPrefix: {type: array, items: {type: string}, description: Return only ids that start like this.}
                targetBranch: {type: array, items: {type: string}, description: Return only these terms and those below.}
                sourceLanguage: {type: string, description: An ISO 639 code. By default it is detected.}
      responses:
        "200": {description: Each row's candidates., content: {text/tab-separated-values: {schema: {type: string}}}}
        "400": {description: "A document, a field or the model cannot be used.", content: *cause}
        default: {description: "403, 413, 500 and 503, as for /match.", content: *cause}
  /results/{name}:
    get:
      summary: Fetch a result of the URL form.
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The alignment.
          content:
            application/xml:
              schema: {type: string}
        "404": {description: There is no such result any more., content: *cause}
  /health:
    get:
      summary: Report the server's state. It answers during a match too.
      responses:
        "200":
          description: The server takes requests.
          content: &health
            application/json:
              schema:
                type: object
                required: [status, requests, version]
                properties:
                  status: {type: string, enum: [loading, ready, failed]}
                  requests: {type: integer, description: How many are being matched or waiting.}
                  version: {type: string}
        "503": {description: The model could not be loaded., content: *health}
  /openapi.yaml:
    get:
      summary: Fetch this description.
      responses:
        "200":
          description: This file.
          content:
            application/yaml:
              schema: {type: string}
  /api/reviews:
    get:
      summary: List the reviews.
      security: &token [{}, {reviewToken: []}]
      responses: &json
        "200": {description: The answer., content: {application/json: {schema: {}}}}
        default: &error
          description: 400 bad input, 401 no token, 403 another origin, 404 no such review or the page is off, 409 a match is in the way or the request is stale or the directory read-only.
          content: *cause
    post:
      summary: Start a review. It needs a source and a target.
      security: *token
      requestBody: &files
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                source: {type: string, format: binary}
                target: {type: string, format: binary}
                alignment: {type: string, format: binary, description: "Review this, in place of RobINT's."}
                drop: {type: string, enum: [alignment], description: Forget the earlier alignment.}
      responses: &started
        "202": {description: The review's id. Its match has begun., content: {application/json: {schema: {}}}}
        default: *error
  /api/reviews/{name}:
    parameters: [&name {name: name, in: path, required: true, schema: {type: string}}]
    get: {summary: "The files, histogram, kinds, notes and tally.", security: *token, responses: *json}
    delete:
      summary: Delete the review with its files.
      security: *token
      responses: &done {"204": {description: Done.}, default: *error}
  /api/reviews/{name}/match:
    parameters: [*name]
    get: {summary: "The stage of the match, or why it failed.", security: *token, responses: *json}
    post: {summary: Match again. Files that are left out stay., security: *token, requestBody: *files, responses: *started}
    delete: {summary: Cancel the match., security: *token, responses: *done}
  /api/reviews/{name}/failure:
    parameters: [*name]
    delete: {summary: Forget why matching again failed., security: *token, responses: *done}
  /api/reviews/{name}/revision:
    parameters: [*name]
    get: {summary: "The review's revision, which every change raises, and that of its latest match.", security: *token, responses: *json}
  /api/reviews/{name}/tally:
    parameters:
      - *name
      - &kind {name: kind, in: query, schema: {type: string}}
      - &search {name: search, in: query, schema: {type: string}}
      - &tab {name: tab, in: query, description: The caller's name for itself., schema: {type: string}}
      - {name: since, in: query, description: "With it, `steps` names only a step of `tab`, or one up to this revision that no tab made.", schema: {type: integer}}
      - {name: unmatched, in: query, description: "false skips the count of unmatched entities, which is slow in a large review.", schema: {type: boolean}}
    get: {summary: "The threshold, the length of each list with and without the filters, and the step to undo.", security: *token, responses: *json}
  /api/reviews/{name}/threshold:
    parameters:
      - *name
      - &revision {name: revision, in: query, description: The one that the caller saw. The request is refused if what it is about has changed since., schema: {type: integer}}
    put:
      summary: Move the threshold.
      security: *token
      requestBody: {required: true, content: {application/json: {schema: {type: number, minimum: 0, maximum: 1}}}}
      responses: *done
  /api/reviews/{name}/pairs:
    parameters:
      - *name
      - {name: show, in: query, schema: {type: string, enum: [undecided, matched, accepted, rejected, denied, repaired, contested, vanished, all]}}
      - *kind
      - *search
      - &size {name: size, in: query, schema: {type: integer, default: 100}}
      - &after {name: after, in: query, description: The last page's `next`., schema: {type: array, items: {type: string}}}
    get: {summary: "A page of pairs, the most uncertain first.", security: *token, responses: *json}
  /api/reviews/{name}/rows:
    parameters:
      - *name
      - {name: show, in: query, schema: {type: string, enum: [undecided, accepted, rejected, vanished, all]}}
      - *kind
      - *search
      - *size
      - *after
    get: {summary: "A page of the rows of an annotation or a crosswalk, each as its accepted or best candidate.", security: *token, responses: *json}
  /api/reviews/{name}/unmatched/{side}:
    parameters: [*name, &side {name: side, in: path, required: true, schema: {type: string, enum: [source, target]}}, *kind, *search, *size, *after]
    get: {summary: A page of entities without a partner., security: *token, responses: *json}
  /api/reviews/{name}/entities/{side}:
    parameters: [*name, *side, *kind, *search, {name: like, in: query, description: The IRI to find a partner for., schema: {type: string}}]
    get: {summary: The entities that best fit a search and are most like an entity., security: *token, responses: *json}
  /api/reviews/{name}/evidence:
    parameters: [*name, {name: source, in: query, schema: {type: string}}, {name: target, in: query, schema: {type: string}}, {name: relation, in: query, schema: {type: string}}]
    get: {summary: "The evidence for two IRIs, or for one and its likeliest partner.", security: *token, responses: *json}
  /api/reviews/{name}/decisions:
    parameters: [*name, *revision, *tab]
    post:
      summary: Record decisions as one step. A null verdict clears one.
      security: *token
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: array
              items:
                type: object
                required: [source, target, verdict]
                properties:
                  source: {type: string}
                  target: {type: string}
                  relation: {type: string, description: "By default the pair's only listed one, or else =."}
                  verdict: {type: string, nullable: true, enum: [accepted, rejected, null]}
      responses: *json
  /api/reviews/{name}/decisions/last:
    parameters: [*name]
    delete: {summary: Undo the last step., security: *token, responses: *json}
  /api/reviews/{name}/decisions/{step}:
    parameters: [*name, {name: step, in: path, required: true, schema: {type: integer}}]
    delete: {summary: "Undo this step, unless it is undone or overruled. Each pair has the verdict that was `undone`.", security: *token, responses: *json}
  /api/reviews/{name}/export/{form}/contents:
    parameters:
      - *name
      - &form {name: form, in: path, required: true, schema: {type: string, enum: [xml, sssom, tsv, owl, skos]}}
      - &vanished {name: vanished, in: query, description: Include pairs with a missing or deprecated term. The default for an opened alignment., schema: {type: boolean}}
      - &accepted {name: accepted, in: query, description: Include only the accepted pairs., schema: {type: boolean}}
    get: {summary: "How many correspondences and denials the file has, and how many it cannot state.", security: *token, responses: *json}
  /api/reviews/{name}/export/{form}:
    parameters: [*name, *form, *vanished, *accepted, *revision]
    get:
      summary: The reviewed alignment.
      security: *token
      responses:
        "200": {description: The file., content: {application/octet-stream: {schema: {type: string, format: binary}}}}
        default: *error
components:
  securitySchemes:
    reviewToken: {type: http, scheme: bearer, description: "The value of ROBINT_REVIEW_TOKEN, where it is set."}
