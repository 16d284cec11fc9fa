openapi: 3.1.0
info:
  description: A C compiler as a service. The JSON's shape only grows, and its enums are open. Bodies may be compressed with gzip in both directions, and every GET has an ETag.
  title: Gimlet
  version: 0.1.0
paths:
  /:
    get:
      operationId: page
      responses:
        '200':
          content:
            text/html:
              schema:
                type: string
          description: The page.
        '404':
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: This build has no page.
      summary: The explorer page
      tags:
      - Pages
  /api/asm/{isa}/{opcode}:
    get:
      operationId: opcode
      parameters:
      - description: '`amd64`, `gimple` or `rtl`.'
        example: amd64
        in: path
        name: isa
        required: true
        schema:
          type: string
      - description: A mnemonic of either syntax, a directive, or a word or operator of a dump. Case does not matter.
        example: lea
        in: path
        name: opcode
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Help'
            text/html:
              schema:
                type: string
          description: The help.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          content:
            application/json:
              schema:
                type: object
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: 'There is no such term: `error` says so.'
        '406':
          content:
            application/json:
              schema:
                type: object
          description: '`Accept` allows neither JSON nor text.'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Explain an instruction, or a term of GIMPLE or RTL
      tags:
      - Compiler Explorer
  /api/asm/{opcode}:
    get:
      operationId: amd64_opcode
      parameters:
      - description: The mnemonic.
        example: lea
        in: path
        name: opcode
        required: true
        schema:
          type: string
      responses:
        '307':
          description: To its help under `amd64`.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          content:
            application/json:
              schema:
                type: object
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: 'There is no such instruction: `error` says so.'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Explain an x86-64 instruction
      tags:
      - Compiler Explorer
  /api/compiler/{id}/compile:
    post:
      description: The answer is JSON if `Accept` prefers it, and otherwise text. A failed compilation is a 200.
      operationId: explorer_compile
      parameters:
      - description: 'The compiler: `gimlet`.'
        example: gimlet
        in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            example:
              options: {}
              source: int x;
            schema:
              type: object
          text/plain:
            schema:
              type: string
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
            text/plain:
              schema:
                type: string
          description: The result.
        '400':
          content:
            application/json:
              schema:
                type: object
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The source or the options are missing.
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Compile, in Compiler Explorer's form
      tags:
      - Compiler Explorer
  /api/compilers:
    get:
      operationId: compilers
      parameters:
      - description: The keys to give, separated by commas, or `all`.
        in: query
        name: fields
        required: false
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  type: object
                type: array
            text/plain:
              schema:
                type: string
          description: Gimlet alone.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: List the compilers
      tags:
      - Compiler Explorer
  /api/compilers/{language}:
    get:
      operationId: compilers_of_language
      parameters:
      - description: The language's id.
        example: c
        in: path
        name: language
        required: true
        schema:
          type: string
      - description: The keys to give, separated by commas, or `all`.
        in: query
        name: fields
        required: false
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  type: object
                type: array
            text/plain:
              schema:
                type: string
          description: Gimlet, for `c`.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: List the compilers of one language
      tags:
      - Compiler Explorer
  /api/format/{name}:
    post:
      operationId: format
      parameters:
      - description: The formatter.
        in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          content:
            application/json:
              schema:
                type: object
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: There are no formatters.
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Format a source
      tags:
      - Compiler Explorer
  /api/formats:
    get:
      operationId: formats
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  type: object
                type: array
          description: None.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: List the formatters
      tags:
      - Compiler Explorer
  /api/languages:
    get:
      operationId: languages
      parameters:
      - description: The keys to give, separated by commas, or `all`.
        in: query
        name: fields
        required: false
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  type: object
                type: array
            text/plain:
              schema:
                type: string
          description: C alone.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: List the languages
      tags:
      - Compiler Explorer
  /api/libraries:
    get:
      operationId: libraries
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
          description: None, for each language.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: List the libraries
      tags:
      - Compiler Explorer
  /api/libraries/{language}:
    get:
      operationId: libraries_of_language
      parameters:
      - description: The language's id.
        example: c
        in: path
        name: language
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  type: object
                type: array
          description: None.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: List the libraries of one language
      tags:
      - Compiler Explorer
  /api/releaseBuild:
    get:
      operationId: release_build
      responses:
        '200':
          content:
            text/plain:
              schema:
                type: string
          description: Gimlet's version.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Get the release
      tags:
      - Compiler Explorer
  /api/shortener:
    post:
      operationId: shorten
      requestBody:
        content:
          application/json:
            example:
              sessions:
              - id: 1
                source: int x;
            schema:
              type: object
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
          description: Its `url`.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Make a short link from sessions or from a page's layout
      tags:
      - Compiler Explorer
  /api/shortlinkinfo/{id}:
    get:
      operationId: link_info
      parameters:
      - description: The link's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
          description: Its `sessions`.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Get a short link's sessions
      tags:
      - Compiler Explorer
  /api/tools/{language}:
    get:
      operationId: tools
      parameters:
      - description: The language's id.
        example: c
        in: path
        name: language
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                items:
                  type: object
                type: array
          description: None.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: List the tools of one language
      tags:
      - Compiler Explorer
  /api/version:
    get:
      operationId: version
      responses:
        '200':
          content:
            text/plain:
              schema:
                type: string
          description: Gimlet's version.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Get the version
      tags:
      - Compiler Explorer
  /clientstate/{state}:
    get:
      operationId: client_state
      parameters:
      - description: Its JSON in base64, compressed with zlib or not.
        in: path
        name: state
        required: true
        schema:
          type: string
      responses:
        '303':
          description: To a short link with that state.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Open a state that is written in the path
      tags:
      - Compiler Explorer
  /docs:
    get:
      operationId: docs
      responses:
        '200':
          content:
            text/html:
              schema:
                type: string
          description: This description as a page.
      summary: Browse this description
      tags:
      - Pages
  /e/{id}:
    get:
      operationId: embedded_page
      parameters:
      - description: The link's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            text/html:
              schema:
                type: string
          description: The page, which any site may frame.
        '404':
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: This build has no page.
      summary: A short link as a read-only view, for another site's frame
      tags:
      - Pages
  /healthz:
    get:
      operationId: healthz
      responses:
        '200':
          content:
            text/plain:
              schema:
                type: string
          description: The process answers.
      summary: Liveness probe
      tags:
      - Service
  /metrics:
    get:
      operationId: metrics
      responses:
        '200':
          content:
            application/openmetrics-text:
              schema:
                type: string
          description: The metrics.
      summary: Get the Prometheus metrics
      tags:
      - Service
  /openapi.yaml:
    get:
      operationId: openapi
      responses:
        '200':
          content:
            application/yaml: {}
          description: OpenAPI 3.1.
      summary: Get this description
      tags:
      - Pages
  /readyz:
    get:
      description: The store has no part in it, since compilations succeed without one.
      operationId: readyz
      responses:
        '200':
          content:
            text/plain:
              schema:
                type: string
          description: The replica takes requests.
        '503':
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The replica is draining.
      summary: Readiness probe
      tags:
      - Service
  /v1/batch:
    post:
      description: The answer has one line of JSON for each unit, sent as that unit finishes.
      operationId: batch
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Batch'
        required: true
      responses:
        '200':
          content:
            application/x-ndjson:
              schema:
                $ref: '#/components/schemas/BatchLine'
          description: One such line for each unit.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Compile many units
      tags:
      - Compile
  /v1/compilations/{id}/asm:
    get:
      operationId: asm
      parameters:
      - description: The `id` of an answer.
        in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            text/plain:
              schema:
                type: string
          description: The assembly.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '422':
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
            text/plain:
              schema:
                type: string
          description: The program has errors, or passed a limit.
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Get the assembly text
      tags:
      - Compilations
  /v1/compilations/{id}/object:
    get:
      operationId: object
      parameters:
      - description: The `id` of an answer.
        in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/octet-stream:
              schema:
                $ref: '#/components/schemas/Octets'
          description: The object.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '422':
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
            text/plain:
              schema:
                type: string
          description: The program has errors, or passed a limit.
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Get the ELF object
      tags:
      - Compilations
  /v1/compilations/{id}/passes:
    get:
      operationId: passes
      parameters:
      - description: The `id` of an answer.
        in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Passes'
          description: Each pass, the functions that it changed, and its time.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '422':
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
            text/plain:
              schema:
                type: string
          description: The program has errors, or passed a limit.
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: List the passes that ran
      tags:
      - Compilations
  /v1/compilations/{id}/passes/{pass}:
    get:
      operationId: dump
      parameters:
      - description: The `id` of an answer.
        in: path
        name: id
        required: true
        schema:
          type: string
      - description: A name from the list of passes.
        example: ssa
        in: path
        name: pass
        required: true
        schema:
          type: string
      - description: Only this function is dumped.
        in: query
        name: function
        required: false
        schema:
          type: string
      - description: '`json` (the default), `text` or `dot`.'
        in: query
        name: format
        required: false
        schema:
          pattern: ^(json|text|dot)?$
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dump'
            text/plain:
              schema:
                type: string
            text/vnd.graphviz:
              schema:
                type: string
          description: The dump.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '422':
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
            text/plain:
              schema:
                type: string
          description: The program has errors, or passed a limit.
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Get one pass's dump
      tags:
      - Compilations
  /v1/compile:
    post:
      description: |-
        The body is JSON, or a form whose part `source` is the unit and whose other files are headers.
        With any other content type it is the bare source.
      operationId: compile
      parameters:
      - description: The source's file name.
        in: query
        name: name
        required: false
        schema:
          type: string
      - description: Shell-quoted flags.
        example: -O2 -g
        in: query
        name: options
        required: false
        schema:
          type: string
      - description: Outputs, separated by commas.
        example: asm,object
        in: query
        name: outputs
        required: false
        schema:
          type: string
      - description: Passes to dump, separated by commas.
        example: ssa
        in: query
        name: dumps
        required: false
        schema:
          type: string
      - description: Functions to dump, separated by commas.
        in: query
        name: functions
        required: false
        schema:
          type: string
      - description: '`false` hides the service''s system headers.'
        in: query
        name: header_root
        required: false
        schema:
          type: boolean
      - description: The working folder that debug information names.
        in: query
        name: folder
        required: false
        schema:
          type: string
      - description: The time for `__DATE__` and `__TIME__`, in seconds since 1970.
        in: query
        name: clock
        required: false
        schema:
          format: int64
          maximum: 253402300799
          minimum: 0
          type: integer
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Request'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/Form'
          text/plain:
            schema:
              type: string
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Answer'
          description: The unit compiled.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Answer'
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The program has errors, or passed a limit.
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Compile one unit
      tags:
      - Compile
  /v1/compile/asm:
    post:
      operationId: compile_asm
      parameters:
      - description: The source's file name.
        in: query
        name: name
        required: false
        schema:
          type: string
      - description: Shell-quoted flags.
        example: -O2 -g
        in: query
        name: options
        required: false
        schema:
          type: string
      - description: Outputs, separated by commas.
        example: asm,object
        in: query
        name: outputs
        required: false
        schema:
          type: string
      - description: Passes to dump, separated by commas.
        example: ssa
        in: query
        name: dumps
        required: false
        schema:
          type: string
      - description: Functions to dump, separated by commas.
        in: query
        name: functions
        required: false
        schema:
          type: string
      - description: '`false` hides the service''s system headers.'
        in: query
        name: header_root
        required: false
        schema:
          type: boolean
      - description: The working folder that debug information names.
        in: query
        name: folder
        required: false
        schema:
          type: string
      - description: The time for `__DATE__` and `__TIME__`, in seconds since 1970.
        in: query
        name: clock
        required: false
        schema:
          format: int64
          maximum: 253402300799
          minimum: 0
          type: integer
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Request'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/Form'
          text/plain:
            schema:
              type: string
        required: true
      responses:
        '200':
          content:
            text/plain:
              schema:
                type: string
          description: The assembly. `Gimlet-Id` names the compilation.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
            text/plain:
              schema:
                type: string
          description: The program has errors, or passed a limit.
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Compile one unit to assembly text
      tags:
      - Compile
  /v1/compile/object:
    post:
      operationId: compile_object
      parameters:
      - description: The source's file name.
        in: query
        name: name
        required: false
        schema:
          type: string
      - description: Shell-quoted flags.
        example: -O2 -g
        in: query
        name: options
        required: false
        schema:
          type: string
      - description: Outputs, separated by commas.
        example: asm,object
        in: query
        name: outputs
        required: false
        schema:
          type: string
      - description: Passes to dump, separated by commas.
        example: ssa
        in: query
        name: dumps
        required: false
        schema:
          type: string
      - description: Functions to dump, separated by commas.
        in: query
        name: functions
        required: false
        schema:
          type: string
      - description: '`false` hides the service''s system headers.'
        in: query
        name: header_root
        required: false
        schema:
          type: boolean
      - description: The working folder that debug information names.
        in: query
        name: folder
        required: false
        schema:
          type: string
      - description: The time for `__DATE__` and `__TIME__`, in seconds since 1970.
        in: query
        name: clock
        required: false
        schema:
          format: int64
          maximum: 253402300799
          minimum: 0
          type: integer
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Request'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/Form'
          text/plain:
            schema:
              type: string
        required: true
      responses:
        '200':
          content:
            application/octet-stream:
              schema:
                $ref: '#/components/schemas/Octets'
          description: The object. `Gimlet-Id` names the compilation.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
            text/plain:
              schema:
                type: string
          description: The program has errors, or passed a limit.
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Compile one unit to an ELF object
      tags:
      - Compile
  /v1/gimlet-cc:
    get:
      description: It is the program that is installed beside the service's own, for Linux on x86-64.
      operationId: client
      responses:
        '200':
          content:
            application/octet-stream:
              schema:
                $ref: '#/components/schemas/Octets'
          description: The program.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Download `gimlet-cc`
      tags:
      - Service
  /v1/info:
    get:
      operationId: info
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Info'
          description: The version and the limits.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Get the version and the limits
      tags:
      - Service
  /v1/links:
    post:
      description: Links are never evicted. Equal states share one.
      operationId: create_link
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewLink'
        required: true
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LinkAddress'
          description: The state is in the store.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Make a short link
      tags:
      - Links
  /v1/links/{id}:
    get:
      operationId: read_link
      parameters:
      - description: The link's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Link'
          description: What was stored.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Open a short link
      tags:
      - Links
  /v1/manifest:
    post:
      description: |-
        Only `source`, `name` and `options` count, and only requests that had `absent` are remembered. A
        client whose disk agrees with one of the `inputs` can send those fields to `/v1/compile` without
        running the preprocessor.
      operationId: manifest
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Request'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Manifest'
          description: The inputs, if there are any.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Find what earlier compilations of a source looked at
      tags:
      - Compile
  /v1/options:
    get:
      operationId: options
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Options'
          description: Each flag, and what a request does with it.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: List the flags, with their meaning
      tags:
      - Service
  /v1/run:
    post:
      description: |-
        The body is a compile request with further fields; a form or a bare source runs with their
        defaults. The answer has `run`. A program that fails is still a 200, and no run is cached.
      operationId: run
      parameters:
      - description: The source's file name.
        in: query
        name: name
        required: false
        schema:
          type: string
      - description: Shell-quoted flags.
        example: -O2 -g
        in: query
        name: options
        required: false
        schema:
          type: string
      - description: Outputs, separated by commas.
        example: asm,object
        in: query
        name: outputs
        required: false
        schema:
          type: string
      - description: Passes to dump, separated by commas.
        example: ssa
        in: query
        name: dumps
        required: false
        schema:
          type: string
      - description: Functions to dump, separated by commas.
        in: query
        name: functions
        required: false
        schema:
          type: string
      - description: '`false` hides the service''s system headers.'
        in: query
        name: header_root
        required: false
        schema:
          type: boolean
      - description: The working folder that debug information names.
        in: query
        name: folder
        required: false
        schema:
          type: string
      - description: The time for `__DATE__` and `__TIME__`, in seconds since 1970.
        in: query
        name: clock
        required: false
        schema:
          format: int64
          maximum: 253402300799
          minimum: 0
          type: integer
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RunRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/Form'
          text/plain:
            schema:
              type: string
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Answer'
          description: The program compiled, and was run.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '408':
          $ref: '#/components/responses/Problem408'
        '409':
          $ref: '#/components/responses/Problem409'
        '413':
          $ref: '#/components/responses/Problem413'
        '422':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Answer'
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The program has errors, or its compilation passed a limit.
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Compile a program and run it
      tags:
      - Run
  /z/{id}:
    get:
      operationId: linked_page
      parameters:
      - description: The link's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            text/html:
              schema:
                type: string
          description: The page, which fetches the link.
        '404':
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: This build has no page.
      summary: The explorer page, opened at a short link
      tags:
      - Pages
  /z/{id}/code/{session}:
    get:
      operationId: link_source
      parameters:
      - description: The link's id.
        in: path
        name: id
        required: true
        schema:
          type: string
      - description: The session's id.
        in: path
        name: session
        required: true
        schema:
          format: int64
          minimum: 0
          type: integer
      responses:
        '200':
          content:
            text/plain:
              schema:
                type: string
          description: The source.
        '400':
          $ref: '#/components/responses/Problem400'
        '401':
          $ref: '#/components/responses/Problem401'
        '404':
          $ref: '#/components/responses/Problem404'
        '422':
          $ref: '#/components/responses/Problem422'
        '429':
          $ref: '#/components/responses/Problem429'
        '500':
          $ref: '#/components/responses/Problem500'
        '503':
          $ref: '#/components/responses/Problem503'
      security:
      - {}
      - token: []
      summary: Get the source of one session of a short link
      tags:
      - Compiler Explorer
components:
  responses:
    Problem400:
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
      description: The request is malformed, or a flag cannot be honoured.
    Problem401:
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
      description: The service wants a bearer token.
    Problem404:
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
      description: There is no such id, pass or route.
    Problem408:
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
      description: The body came too slowly.
    Problem409:
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
      description: Files named by hash must be sent in full, or `absent` is incomplete.
    Problem413:
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
      description: The request passed a limit on its size.
    Problem422:
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
      description: The compilation passed a limit.
    Problem429:
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
      description: 'Too many requests: see `Retry-After`.'
    Problem500:
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
      description: A bug in Gimlet. A compiler panic names its pass and function.
    Problem503:
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
      description: 'The queue or the memory is full, or the store is down: see `Retry-After`.'
  schemas:
    Answer:
      allOf:
      - $ref: '#/components/schemas/Products'
      - properties:
          cached:
            description: Whether the answer was there before the request came.
            type: boolean
          id:
            description: |-
              A cache handle for `/v1/compilations/{id}`. After eviction or an upgrade it gives 404,
              and the client posts again.
            type: string
        required:
        - id
        - cached
        type: object
      description: The result of one compilation.
    Assembly:
      description: The unit's assembly, whole and line by line.
      properties:
        lines:
          items:
            $ref: '#/components/schemas/AssemblyLine'
          type: array
        text:
          type: string
      required:
      - text
      - lines
      type: object
    AssemblyLine:
      description: One line of assembly, and where it came from.
      properties:
        bytes:
          description: An instruction's machine code in hexadecimal, such as `89f8`, before relocation.
          type:
          - string
          - 'null'
        function:
          description: The function that the line is part of.
          type:
          - string
          - 'null'
        insn:
          description: The id of its insn in that function's RTL dumps.
          format: int32
          minimum: 0
          type:
          - integer
          - 'null'
        kind:
          description: '`instruction`, `label`, `data`, `directive` or `comment`.'
          type: string
        offset:
          description: An instruction's distance in bytes from the start of its function.
          format: int32
          minimum: 0
          type:
          - integer
          - 'null'
        span:
          oneOf:
          - $ref: '#/components/schemas/Span'
          - type: 'null'
        statement:
          description: The id of its statement in that function's GIMPLE dumps.
          format: int32
          minimum: 0
          type:
          - integer
          - 'null'
        text:
          type: string
      required:
      - text
      - kind
      type: object
    Batch:
      additionalProperties: false
      description: Units to compile concurrently.
      properties:
        files:
          additionalProperties:
            $ref: '#/components/schemas/Content'
          description: Files that every unit sees, unless it has one of the same name.
          propertyNames:
            type: string
          type: object
        options:
          $ref: '#/components/schemas/Flags'
          description: Flags that go before each unit's own.
        units:
          items:
            $ref: '#/components/schemas/Request'
          type: array
      required:
      - units
      type: object
    BatchLine:
      allOf:
      - $ref: '#/components/schemas/UnitResult'
      - properties:
          index:
            description: The unit's position in the request, from 0.
            minimum: 0
            type: integer
        required:
        - index
        type: object
      description: One line of a batch's answer.
    Binary:
      description: Bytes that need not be UTF-8.
      properties:
        base64:
          contentEncoding: base64
          type: string
      required:
      - base64
      type: object
    Binding:
      description: A name or a variable, with its value.
      properties:
        name:
          type: string
        value:
          description: Such as `-3`, `1.5`, `&table+8`, `NULL` or `{x = 1, y = ?}`. `?` is uninitialised.
          type: string
      required:
      - name
      - value
      type: object
    BlockCount:
      description: How often a block was entered.
      properties:
        count:
          format: int64
          minimum: 0
          type: integer
        id:
          format: int32
          minimum: 0
          type: integer
      required:
      - id
      - count
      type: object
    BlockLinks:
      description: A basic block's place in the control flow graph. Block 0 is the entry and 1 the exit.
      properties:
        id:
          format: int32
          minimum: 0
          type: integer
        idom:
          description: Its immediate dominator; null for the entry and for unreachable blocks.
          format: int32
          minimum: 0
          type:
          - integer
          - 'null'
        preds:
          items:
            format: int32
            minimum: 0
            type: integer
          type: array
        succs:
          items:
            $ref: '#/components/schemas/Edge'
          type: array
      required:
      - id
      - preds
      - succs
      type: object
    BlockParam:
      description: A pseudo register that gets its value from the edge that control arrives on.
      properties:
        args:
          description: One for each incoming edge.
          items:
            $ref: '#/components/schemas/EdgeArg'
          type: array
        register:
          $ref: '#/components/schemas/Rtx'
        text:
          type: string
      required:
      - register
      - text
      - args
      type: object
    CallGraphDump:
      description: The source's call graph and variable pool, marked with the inliner's final decisions.
      properties:
        edges:
          items:
            $ref: '#/components/schemas/CallGraphEdge'
          type: array
        nodes:
          items:
            $ref: '#/components/schemas/CallGraphNode'
          type: array
        references:
          items:
            $ref: '#/components/schemas/CallGraphReference'
          type: array
        text:
          type: string
      required:
      - text
      - nodes
      - edges
      - references
      type: object
    CallGraphEdge:
      description: One direct call in the source.
      properties:
        callee:
          type: string
        caller:
          type: string
        inline_failed:
          description: |-
            Why the call was not inlined: `no body`, `not inlinable`, `recursive`, `too large` or
            `not considered`. Null when it was.
          type:
          - string
          - 'null'
        inline_obstacle:
          description: With `not inlinable`, the reason in words, such as `it is declared noinline`.
          type:
          - string
          - 'null'
        span:
          oneOf:
          - $ref: '#/components/schemas/Span'
          - type: 'null'
      required:
      - caller
      - callee
      type: object
    CallGraphNode:
      description: A function or a variable with static storage.
      properties:
        address_taken:
          type: boolean
        defined:
          description: Whether this unit has its body or its storage.
          type: boolean
        emitted:
          description: Whether the object has it. A function inlined into all its callers is not emitted.
          type: boolean
        kind:
          description: '`function` or `variable`.'
          type: string
        name:
          description: Its symbol, unique in the unit.
          type: string
        needed:
          description: 'Whether it is an entry point: public, marked `used`, or kept by `-O0`.'
          type: boolean
        public:
          description: Whether other units can name it.
          type: boolean
        reachable:
          description: Whether calls and references lead to it from an entry point.
          type: boolean
        span:
          oneOf:
          - $ref: '#/components/schemas/Span'
          - type: 'null'
      required:
      - name
      - kind
      - defined
      - public
      - needed
      - reachable
      - address_taken
      - emitted
      type: object
    CallGraphReference:
      description: A use of a symbol, other than a call, in a function's body or a variable's initializer.
      properties:
        from:
          type: string
        to:
          type: string
      required:
      - from
      - to
      type: object
    Content:
      description: |-
        A file's bytes: text, `{"base64": ...}` for any other bytes, or `{"blake3": ...}` for a file
        that an earlier request sent in full.
      oneOf:
      - type: string
      - $ref: '#/components/schemas/Binary'
      - $ref: '#/components/schemas/KnownFile'
    DebugAttribute:
      description: One attribute of an entry.
      properties:
        name:
          description: Such as `DW_AT_name`.
          type: string
        reference:
          description: The offset of the entry that it refers to.
          format: int32
          minimum: 0
          type:
          - integer
          - 'null'
        value:
          type: string
      required:
      - name
      - value
      type: object
    DebugDump:
      description: 'The unit''s DWARF: its tree of entries, and where each variable lives.'
      properties:
        functions:
          items:
            $ref: '#/components/schemas/DebugFunction'
          type: array
        text:
          type: string
        unit:
          oneOf:
          - $ref: '#/components/schemas/DebugEntry'
            description: The compilation unit's entry; null without `-g`.
          - type: 'null'
      required:
      - text
      - functions
      type: object
    DebugEntry:
      description: A debugging information entry.
      properties:
        attributes:
          items:
            $ref: '#/components/schemas/DebugAttribute'
          type: array
        children:
          items:
            $ref: '#/components/schemas/DebugEntry'
          type: array
        offset:
          description: Its offset in `.debug_info`, by which other entries refer to it.
          format: int32
          minimum: 0
          type: integer
        tag:
          description: Such as `DW_TAG_subprogram`.
          type: string
      required:
      - offset
      - tag
      - attributes
      - children
      type: object
    DebugFunction:
      description: The variables of one function, those of calls inlined into it too.
      properties:
        name:
          type: string
        variables:
          items:
            $ref: '#/components/schemas/DebugVariable'
          type: array
      required:
      - name
      - variables
      type: object
    DebugVariable:
      description: A parameter or local variable. It is optimised out wherever it has no location.
      properties:
        kind:
          description: '`parameter` or `local`.'
          type: string
        locations:
          items:
            $ref: '#/components/schemas/VariableLocation'
          type: array
        name:
          type: string
        span:
          oneOf:
          - $ref: '#/components/schemas/Span'
            description: Its name in its declaration.
          - type: 'null'
      required:
      - name
      - kind
      - locations
      type: object
    Dependency:
      description: A file that a unit included.
      properties:
        path:
          type: string
        system:
          description: Whether it is a system header, which `-MMD` leaves out.
          type: boolean
      required:
      - path
      - system
      type: object
    Diagnostic:
      description: An error or a warning about the program.
      properties:
        fixes:
          description: Ways to mend it, the likeliest first.
          items:
            $ref: '#/components/schemas/Fix'
          type: array
        message:
          type: string
        notes:
          items:
            $ref: '#/components/schemas/DiagnosticNote'
          type: array
        option:
          description: The flag that controls it, such as `-Wunused-variable`.
          type:
          - string
          - 'null'
        rendered:
          description: The diagnostic and its notes as the command line prints them.
          type: string
        severity:
          description: '`error`, `warning` or `note`.'
          type: string
        span:
          oneOf:
          - $ref: '#/components/schemas/Span'
          - type: 'null'
      required:
      - severity
      - message
      - rendered
      type: object
    DiagnosticNote:
      description: A further place that explains a diagnostic, such as an earlier declaration.
      properties:
        message:
          type: string
        span:
          oneOf:
          - $ref: '#/components/schemas/Span'
          - type: 'null'
      required:
      - message
      type: object
    Dump:
      description: The unit as one pass left it. `ir` says which shape the rest has.
      oneOf:
      - allOf:
        - $ref: '#/components/schemas/TreeDump'
        - properties:
            ir:
              enum:
              - tree
              type: string
          required:
          - ir
          type: object
      - allOf:
        - $ref: '#/components/schemas/CallGraphDump'
        - properties:
            ir:
              enum:
              - callgraph
              type: string
          required:
          - ir
          type: object
      - allOf:
        - $ref: '#/components/schemas/GimpleDump'
        - properties:
            ir:
              enum:
              - gimple
              type: string
          required:
          - ir
          type: object
      - allOf:
        - $ref: '#/components/schemas/RtlDump'
        - properties:
            ir:
              enum:
              - rtl
              type: string
          required:
          - ir
          type: object
      - allOf:
        - $ref: '#/components/schemas/DebugDump'
        - properties:
            ir:
              enum:
              - debug
              type: string
          required:
          - ir
          type: object
    Edge:
      description: A way out of a block.
      properties:
        back:
          description: Whether its target dominates its source, so that it closes a loop.
          type: boolean
        kind:
          description: '`fallthru`, `true`, `false`, `switch` or `abnormal`.'
          type: string
        label:
          description: The cases that take a `switch` edge, such as `1, 4 ... 7, default`.
          type:
          - string
          - 'null'
        to:
          format: int32
          minimum: 0
          type: integer
      required:
      - to
      - kind
      - back
      type: object
    EdgeArg:
      description: What one edge passes to a block's parameter.
      properties:
        pred:
          format: int32
          minimum: 0
          type: integer
        span:
          oneOf:
          - $ref: '#/components/schemas/Span'
            description: Where the source gave the value.
          - type: 'null'
        text:
          type: string
        value:
          $ref: '#/components/schemas/Rtx'
      required:
      - pred
      - value
      - text
      type: object
    EdgeCount:
      description: How often an edge was taken.
      properties:
        count:
          format: int64
          minimum: 0
          type: integer
        from:
          format: int32
          minimum: 0
          type: integer
        to:
          format: int32
          minimum: 0
          type: integer
      required:
      - from
      - to
      - count
      type: object
    Edit:
      description: New text for a span, which is empty for an insertion.
      properties:
        span:
          $ref: '#/components/schemas/Span'
        text:
          type: string
      required:
      - span
      - text
      type: object
    Engine:
      description: What runs a program. `/v1/info` lists those that the service allows.
      enum:
      - interpreter
      - native
      type: string
    Finding:
      description: Why a run was stopped, or a leak.
      properties:
        kind:
          description: |-
            For `undefined`: `out-of-bounds`, `use-after-free`, `use-after-return`, `double-free`,
            `invalid-free`, `uninitialized`, `signed-overflow`, `bad-shift`, `division-by-zero`,
            `null-pointer`, `wild-pointer`, `write-to-constant`, `overlap`, `bad-call`, `bad-jump` or
            `unreachable`. For `limit`: `time`, `memory`, `stack`, `output` or `threads`. For
            `unsupported`: `unsupported`, or `link` if the units make no program. Otherwise `leak`.
          type: string
        message:
          type: string
        notes:
          description: Its history, such as "allocated here" and "freed here".
          items:
            $ref: '#/components/schemas/DiagnosticNote'
          type: array
        rendered:
          description: All of it, as the command line prints it.
          type: string
        span:
          oneOf:
          - $ref: '#/components/schemas/Span'
          - type: 'null'
        stack:
          description: Innermost first. Inlined calls have frames too.
          items:
            $ref: '#/components/schemas/Frame'
          type: array
      required:
      - kind
      - message
      - notes
      - stack
      - rendered
      type: object
    Fix:
      description: A change to the source that answers a diagnostic.
      properties:
        edits:
          description: To be made together. They are in the order of the source, and do not overlap.
          items:
            $ref: '#/components/schemas/Edit'
          type: array
        title:
          description: What it does, such as `add parentheses`.
          type: string
      required:
      - title
      - edits
      type: object
    Flags:
      description: gcc's flags, as a list or as one shell-quoted string. The default level is `-O0`.
      oneOf:
      - example:
        - -O2
        - -g
        items:
          type: string
        type: array
      - type: string
    Form:
      description: A form. Any further part with a file name is a header; any field of the query may be a part.
      properties:
        options:
          type:
          - string
          - 'null'
        source:
          format: binary
          type: string
      required:
      - source
      type: object
    Frame:
      description: A call that is in progress.
      properties:
        function:
          type: string
        span:
          oneOf:
          - $ref: '#/components/schemas/Span'
            description: Where it stands.
          - type: 'null'
      required:
      - function
      type: object
    FunctionProfile:
      description: The counts of one function. Its blocks are those of the dump of the pass `after`.
      properties:
        blocks:
          items:
            $ref: '#/components/schemas/BlockCount'
          type: array
        calls:
          format: int64
          minimum: 0
          type: integer
        edges:
          description: Those of one block are in the order of its `succs`.
          items:
            $ref: '#/components/schemas/EdgeCount'
          type: array
        name:
          type: string
        statements:
          description: The statements of the blocks that it entered, without those of its callees.
          format: int64
          minimum: 0
          type: integer
        unit:
          description: The source file of its unit.
          type: string
      required:
      - name
      - unit
      - calls
      - statements
      - blocks
      - edges
      type: object
    GimpleBlock:
      allOf:
      - $ref: '#/components/schemas/BlockLinks'
      - properties:
          phis:
            items:
              $ref: '#/components/schemas/Phi'
            type: array
          statements:
            items:
              $ref: '#/components/schemas/Statement'
            type: array
        required:
        - phis
        - statements
        type: object
      description: A basic block of statements.
    GimpleDump:
      description: Each function after one GIMPLE pass.
      properties:
        functions:
          items:
            $ref: '#/components/schemas/GimpleFunction'
          type: array
        text:
          type: string
      required:
      - text
      - functions
      type: object
    GimpleFunction:
      description: 'A function in GIMPLE: one sequence of `statements` at first, then `blocks`.'
      properties:
        blocks:
          description: Empty before `cfg`.
          items:
            $ref: '#/components/schemas/GimpleBlock'
          type: array
        loops:
          items:
            $ref: '#/components/schemas/Loop'
          type: array
        name:
          type: string
        names:
          description: Empty while the function is not in SSA form.
          items:
            $ref: '#/components/schemas/SsaName'
          type: array
        params:
          items:
            $ref: '#/components/schemas/Operand'
          type: array
        signature:
          description: Its result, name and parameters, as `text` has them.
          type: string
        slots:
          description: The memory in its frame that it uses.
          items:
            $ref: '#/components/schemas/Slot'
          type: array
        span:
          oneOf:
          - $ref: '#/components/schemas/Span'
          - type: 'null'
        statements:
          description: Empty once the function has blocks.
          items:
            $ref: '#/components/schemas/Statement'
          type: array
        text:
          type: string
      required:
      - name
      - text
      - signature
      - params
      - slots
      - statements
      - blocks
      - loops
      - names
      type: object
    Help:
      description: What a term means.
      properties:
        html:
          description: Every meaning, with its operands and effects.
          type: string
        meanings:
          description: Usually one. A few mnemonics, such as `movq`, name two instructions.
          items:
            $ref: '#/components/schemas/Meaning'
          type: array
        tooltip:
          description: The first meaning, in a sentence or two.
          type: string
        url:
          description: The path of this help.
          type: string
      required:
      - tooltip
      - html
      - url
      - meanings
      type: object
    Info:
      description: The service's version and limits.
      properties:
        build:
          description: A hash of the program and its system headers. Replicas with the same one share results.
          type: string
        engines:
          description: Those that `/v1/run` may ask for.
          items:
            $ref: '#/components/schemas/Engine'
          type: array
        limits:
          additionalProperties:
            format: int64
            minimum: 0
            type: integer
          description: 'Each limit by the name that its problem gives: sizes in bytes, times in seconds.'
          propertyNames:
            type: string
          type: object
        target:
          type: string
        version:
          type: string
      required:
      - version
      - build
      - target
      - limits
      type: object
    Inputs:
      description: All that one compilation learnt of its file system, as the fields of its request.
      properties:
        absent:
          items:
            type: string
          type: array
          uniqueItems: true
        files:
          additionalProperties:
            $ref: '#/components/schemas/KnownFile'
          propertyNames:
            type: string
          type: object
        identities:
          additionalProperties:
            format: int32
            type:
            - integer
            - 'null'
          propertyNames:
            type: string
          type: object
      required:
      - files
      - absent
      - identities
      type: object
    Insn:
      description: An instance of one pattern of the machine description.
      properties:
        id:
          description: Unique in the function, and the same from pass to pass.
          format: int32
          minimum: 0
          type: integer
        pattern:
          description: The pattern's name.
          type: string
        rtx:
          $ref: '#/components/schemas/Rtx'
        span:
          oneOf:
          - $ref: '#/components/schemas/Span'
          - type: 'null'
        statement:
          description: The id of the GIMPLE statement that it was expanded from.
          format: int32
          minimum: 0
          type:
          - integer
          - 'null'
        text:
          type: string
      required:
      - id
      - pattern
      - rtx
      - text
      type: object
    KnownFile:
      description: A file named by its hash. If the service no longer has it, the answer is `missing-files`.
      properties:
        blake3:
          pattern: ^[0-9a-f]{64}$
          type: string
      required:
      - blake3
      type: object
    Limit:
      description: One of the limits in `/v1/info`.
      properties:
        name:
          type: string
        value:
          format: int64
          minimum: 0
          type: integer
      required:
      - name
      - value
      type: object
    LineCount:
      description: How often the most frequent statement of a line ran, summed over its inlined copies.
      properties:
        count:
          format: int64
          minimum: 0
          type: integer
        file:
          type: string
        line:
          format: int32
          minimum: 0
          type: integer
      required:
      - file
      - line
      - count
      type: object
    Link:
      description: A short link's content, exactly as the store holds it.
      properties:
        kind:
          description: |-
            `explorer`, or `compiler-explorer` for a link made through `/api/shortener`, whose
            state is `{"sessions": [...]}`.
          type: string
        state:
          type: object
        version:
          description: 'The version of this envelope: 1.'
          format: int32
          minimum: 0
          type: integer
      required:
      - version
      - kind
      - state
      type: object
    LinkAddress:
      description: Where a state is kept.
      properties:
        id:
          type: string
        url:
          description: The path that opens it in the page.
          type: string
      required:
      - id
      - url
      type: object
    LiveRange:
      description: |-
        A stretch of program points, the end exclusive. Counting the insns of the `ira` dump from
        0 in the order listed, insn `n` reads at point `2n` and writes at point `2n + 1`.
      properties:
        end:
          format: int32
          minimum: 0
          type: integer
        place:
          $ref: '#/components/schemas/Place'
          description: Where the pseudo is meanwhile.
        start:
          format: int32
          minimum: 0
          type: integer
      required:
      - start
      - end
      - place
      type: object
    Loop:
      description: A natural loop.
      properties:
        blocks:
          description: All of its blocks, those of inner loops too.
          items:
            format: int32
            minimum: 0
            type: integer
          type: array
        depth:
          description: 1 for an outermost loop.
          format: int32
          minimum: 0
          type: integer
        header:
          format: int32
          minimum: 0
          type: integer
        latch:
          description: The block that jumps back to the header; null if several do.
          format: int32
          minimum: 0
          type:
          - integer
          - 'null'
        parent:
          description: The header of the loop around it.
          format: int32
          minimum: 0
          type:
          - integer
          - 'null'
      required:
      - header
      - depth
      - blocks
      type: object
    Manifest:
      description: What earlier compilations of one source, name and options looked at.
      properties:
        inputs:
          description: The latest first.
          items:
            $ref: '#/components/schemas/Inputs'
          type: array
      required:
      - inputs
      type: object
    Meaning:
      description: What an instruction or a piece of notation means.
      properties:
        effects:
          description: What an instruction does with the flags, and with registers that it does not name.
          type:
          - string
          - 'null'
        feature:
          description: 'What the processor must have for an instruction: `x86-64`, `SSE4.1`.'
          type:
          - string
          - 'null'
        name:
          description: The term; for an instruction, its mnemonic in Intel's syntax.
          type: string
        operands:
          description: 'Each list of operands that an instruction takes, the destination first: `reg/mem, imm`.'
          items:
            type: string
          type: array
        summary:
          type: string
      required:
      - name
      - summary
      type: object
    NewLink:
      additionalProperties: false
      description: A state to keep under a short link.
      properties:
        state:
          description: Any JSON object. The service does not look inside, and each number keeps its digits.
          type: object
      required:
      - state
      type: object
    Octets:
      description: Raw bytes.
      format: binary
      type: string
    Operand:
      description: A value or a place that a statement names.
      properties:
        kind:
          description: |-
            `ssa_name`, `variable`, `integer`, `real`, `vector`, `undefined`, `symbol` or `slot`
            (the address of one), `memory` or `label`.
          type: string
        name:
          description: The name of an SSA name, variable, symbol or slot.
          type:
          - string
          - 'null'
        operands:
          description: The base of a memory reference.
          items:
            $ref: '#/components/schemas/Operand'
          type: array
        text:
          type: string
        type:
          type:
          - string
          - 'null'
        value:
          description: A constant's value, or the offset in bytes of an address or memory reference.
          type:
          - string
          - 'null'
      required:
      - kind
      - text
      type: object
    OptionEntry:
      description: One way to write a flag.
      properties:
        effect:
          description: 'What a request does with it: `effective`, `no-effect` or `refused`.'
          type: string
        meaning:
          description: A sentence or two. Code is between backquotes.
          type: string
        name:
          description: What is typed before the value, such as `-I` or `-std=`.
          type: string
        section:
          description: The title of its part of the manual.
          type: string
        usage:
          description: 'With its value, if it takes one: `-I <dir>`.'
          type: string
        values:
          description: The values that it takes, if there is a list of them.
          items:
            type: string
          type: array
      required:
      - name
      - usage
      - meaning
      - section
      - effect
      type: object
    Options:
      description: The flags that Gimlet knows.
      properties:
        options:
          description: In the order of the manual.
          items:
            $ref: '#/components/schemas/OptionEntry'
          type: array
      required:
      - options
      type: object
    Output:
      description: A part of the answer that is there only on request.
      enum:
      - asm
      - object
      - preprocessed
      - passes
      - remarks
      - stack_usage
      - timings
      - sarif
      - dependencies
      - gimple
      type: string
    PassReport:
      description: A pass that ran.
      properties:
        changed:
          description: The functions that it changed, in source order.
          items:
            type: string
          type: array
        ir:
          description: The `ir` of its dump.
          type: string
        microseconds:
          description: Its time, summed over all functions.
          format: int64
          minimum: 0
          type: integer
        name:
          description: 'The name to ask for its dump by. A pass that runs twice is numbered: `dce1`, `dce2`.'
          type: string
        summary:
          description: One sentence on what the pass does.
          type: string
      required:
      - name
      - ir
      - summary
      - changed
      - microseconds
      type: object
    PassRun:
      description: The run after one pass.
      properties:
        difference:
          description: How it differs from the first run, in a sentence, if it does.
          type:
          - string
          - 'null'
        pass:
          type: string
        statements:
          format: int64
          minimum: 0
          type: integer
      required:
      - pass
      - statements
      type: object
    Passes:
      description: The passes of one compilation.
      properties:
        passes:
          description: In the order that they ran.
          items:
            $ref: '#/components/schemas/PassReport'
          type: array
      required:
      - passes
      type: object
    Phi:
      description: The choice of a value by the edge that control arrived on.
      properties:
        args:
          items:
            $ref: '#/components/schemas/PhiArg'
          type: array
        id:
          format: int32
          minimum: 0
          type: integer
        result:
          $ref: '#/components/schemas/Operand'
        text:
          type: string
      required:
      - id
      - result
      - args
      - text
      type: object
    PhiArg:
      description: A PHI's value for one incoming edge.
      properties:
        pred:
          description: The block that the edge leaves.
          format: int32
          minimum: 0
          type: integer
        span:
          oneOf:
          - $ref: '#/components/schemas/Span'
            description: Where the source gave that value.
          - type: 'null'
        value:
          $ref: '#/components/schemas/Operand'
      required:
      - pred
      - value
      type: object
    Place:
      description: Somewhere that a value is kept.
      properties:
        kind:
          description: '`register`, `pseudo`, `stack`, `constant` (made anew at each use), `parts` or `none`.'
          type: string
        offset:
          description: A stack slot's distance in bytes from that register.
          format: int64
          type:
          - integer
          - 'null'
        parts:
          description: |-
            For a parameter, its pieces, lowest bytes first. For a pseudo, the places that it is in
            by turns.
          items:
            $ref: '#/components/schemas/Place'
          type: array
        register:
          description: The register, or the one that a stack slot is addressed from.
          type:
          - string
          - 'null'
        text:
          type: string
      required:
      - kind
      - text
      type: object
    Problem:
      description: Anything that went wrong, other than errors in the program (RFC 9457).
      properties:
        detail:
          description: The cause, in a sentence.
          type: string
        limit:
          oneOf:
          - $ref: '#/components/schemas/Limit'
            description: The limit that was passed.
          - type: 'null'
        missing:
          description: For `missing-files`, the hashes of the files to send in full.
          items:
            type: string
          type:
          - array
          - 'null'
        status:
          format: int32
          minimum: 0
          type: integer
        title:
          type: string
        type:
          description: |-
            A stable name: `bad-request`, `bad-option`, `unauthorized`, `not-found`,
            `method-not-allowed`, `request-timeout`, `missing-files`, `incomplete`, `too-large`,
            `compile-limit`, `rate-limit`, `busy`, `store-unavailable` or `internal-error`, after
            `urn:gimlet:`.
          type: string
      required:
      - type
      - title
      - status
      - detail
      type: object
    Products:
      description: What the compiler made.
      properties:
        asm:
          oneOf:
          - $ref: '#/components/schemas/Assembly'
          - type: 'null'
        coverage_notes:
          oneOf:
          - $ref: '#/components/schemas/Binary'
            description: Under `--coverage` or `-ftest-coverage`, the `.gcno` file that gcov reads.
          - type: 'null'
        dependencies:
          description: The files that the unit included, in order of first use.
          items:
            $ref: '#/components/schemas/Dependency'
          type:
          - array
          - 'null'
        diagnostics:
          items:
            $ref: '#/components/schemas/Diagnostic'
          type: array
        dumps:
          additionalProperties:
            $ref: '#/components/schemas/Dump'
          description: The dumps that were asked for, by pass name.
          propertyNames:
            type: string
          type: object
        gimple:
          description: |-
            The whole unit as `-emit-gimple` writes it. The option `-emit-gimple=PASS` chooses the
            pass after which it is written.
          type:
          - string
          - 'null'
        object:
          oneOf:
          - $ref: '#/components/schemas/Binary'
            description: A relocatable x86-64 ELF file.
          - type: 'null'
        ok:
          description: '`false` if the program has errors.'
          type: boolean
        options_without_effect:
          description: |-
            The flags that changed nothing, each as it was written: gcc's tuning, warnings that
            Gimlet never gives, and flags for the output's name, the link or dependency files.
          items:
            type: string
          type: array
        passes:
          description: The passes that ran, in order.
          items:
            $ref: '#/components/schemas/PassReport'
          type:
          - array
          - 'null'
        preprocessed:
          description: What `-E` prints.
          type:
          - string
          - 'null'
        read_clock:
          description: '`true` if the result depends on `clock`.'
          type: boolean
        remarks:
          items:
            $ref: '#/components/schemas/Remark'
          type:
          - array
          - 'null'
        run:
          oneOf:
          - $ref: '#/components/schemas/Run'
            description: From `/v1/run`, if the program has no errors.
          - type: 'null'
        sarif:
          description: The diagnostics as a SARIF 2.1.0 log.
          type:
          - object
          - 'null'
        stack_usage:
          items:
            $ref: '#/components/schemas/StackUsage'
          type:
          - array
          - 'null'
        timings:
          description: The figures of `-ftime-report`, from the run that made this answer.
          items:
            $ref: '#/components/schemas/Timing'
          type:
          - array
          - 'null'
      required:
      - ok
      - diagnostics
      type: object
    Profile:
      description: How often each part of the program ran.
      properties:
        functions:
          description: Those that were called.
          items:
            $ref: '#/components/schemas/FunctionProfile'
          type: array
        lines:
          description: The source lines that have statements in those functions.
          items:
            $ref: '#/components/schemas/LineCount'
          type: array
      required:
      - functions
      - lines
      type: object
    Pseudo:
      description: A pseudo register, when it is live, and what the allocator gave it.
      properties:
        id:
          description: Its number, as in `(reg:SI 84)`.
          format: int32
          minimum: 0
          type: integer
        mode:
          type: string
        place:
          $ref: '#/components/schemas/Place'
        ranges:
          items:
            $ref: '#/components/schemas/LiveRange'
          type: array
        variable:
          description: The source variable that it holds.
          type:
          - string
          - 'null'
      required:
      - id
      - mode
      - ranges
      - place
      type: object
    Remark:
      description: What a pass did at one place, or why it could not.
      properties:
        function:
          type: string
        kind:
          description: '`optimized`, `missed` or `note`.'
          type: string
        message:
          type: string
        pass:
          type: string
        span:
          oneOf:
          - $ref: '#/components/schemas/Span'
          - type: 'null'
      required:
      - pass
      - kind
      - function
      - message
      type: object
    Request:
      additionalProperties: false
      description: One translation unit, and what is wanted of it.
      example:
        dumps:
        - tree
        - callgraph
        - gimple
        - ssa
        - expand
        - ira
        - final
        - debug
        options:
        - -O2
        - -g
        outputs:
        - asm
        - object
        - passes
        - remarks
        - stack_usage
        - timings
        - sarif
        - dependencies
        source: static int sq(int x) { return x * x; } int sum(int n) { int s = 0; while (n) s += sq(n--); return s; }
      properties:
        absent:
          description: |-
            The paths that were tried and lead to no file. With this field the request claims to
            describe all that the unit looks at: a path that it leaves out makes it `incomplete`, and
            `/v1/manifest` remembers it. It implies `"header_root": false`.
          items:
            type: string
          type:
          - array
          - 'null'
        clock:
          description: |-
            The time for `__DATE__` and `__TIME__`, in seconds since 1970, read as UTC. The default
            is the present.
          format: int64
          maximum: 253402300799
          minimum: 0
          type:
          - integer
          - 'null'
        dumps:
          description: The passes to dump, by name.
          items:
            type: string
          type: array
        files:
          additionalProperties:
            $ref: '#/components/schemas/Content'
          description: |-
            Further files by name, for `#include` and `#embed`. The names, absolute ones too, are in
            the request's own file system, never the host's.
          propertyNames:
            type: string
          type: object
        folder:
          description: The working folder that debug information and coverage name. The default is `.`.
          type:
          - string
          - 'null'
        functions:
          description: Narrows the dumps to these functions. An unknown name matches nothing.
          items:
            type: string
          type:
          - array
          - 'null'
        header_root:
          description: |-
            `false` hides the service's system headers, for a client that sends its own. A file is
            then found only by the very path that the preprocessor forms, `..` and all.
          type:
          - boolean
          - 'null'
        identities:
          additionalProperties:
            format: int32
            type:
            - integer
            - 'null'
          description: |-
            Which paths lead to one thing, for `#pragma once` and the search path: all the names of a
            file or folder have one number, and `null` is a missing folder. Other paths are compared
            by their text.
          propertyNames:
            type: string
          type: object
        name:
          description: |-
            The source's file name. The default is `main.c`. With `.gimple` at its end, the source
            is GIMPLE.
          type:
          - string
          - 'null'
        options:
          $ref: '#/components/schemas/Flags'
        outputs:
          description: The default is `["asm"]`.
          items:
            $ref: '#/components/schemas/Output'
          type:
          - array
          - 'null'
        source:
          $ref: '#/components/schemas/Content'
      required:
      - source
      type: object
    RtlBlock:
      allOf:
      - $ref: '#/components/schemas/BlockLinks'
      - properties:
          insns:
            items:
              $ref: '#/components/schemas/Insn'
            type: array
          params:
            description: The pseudos that its incoming edges set, as PHIs do. Empty from `reload` on.
            items:
              $ref: '#/components/schemas/BlockParam'
            type: array
        required:
        - insns
        type: object
      description: A basic block of insns.
    RtlDump:
      description: Each function after one RTL pass.
      properties:
        functions:
          items:
            $ref: '#/components/schemas/RtlFunction'
          type: array
        text:
          type: string
      required:
      - text
      - functions
      type: object
    RtlFrame:
      description: Where the function's body finds its frame.
      properties:
        arguments:
          $ref: '#/components/schemas/Place'
          description: 'What `argp` stood for: the canonical frame address, `CFA` in the `debug` dump.'
        slots:
          $ref: '#/components/schemas/Place'
          description: 'What `frame` stood for: the top of the stack slots.'
      required:
      - slots
      - arguments
      type: object
    RtlFunction:
      description: A function in RTL.
      properties:
        blocks:
          items:
            $ref: '#/components/schemas/RtlBlock'
          type: array
        frame:
          oneOf:
          - $ref: '#/components/schemas/RtlFrame'
            description: From `pro_and_epilogue` on, what the soft frame registers have become.
          - type: 'null'
        loops:
          items:
            $ref: '#/components/schemas/Loop'
          type: array
        name:
          type: string
        params:
          items:
            $ref: '#/components/schemas/RtlParam'
          type: array
        pseudos:
          description: The register allocator's decisions; empty before `ira`.
          items:
            $ref: '#/components/schemas/Pseudo'
          type: array
        span:
          oneOf:
          - $ref: '#/components/schemas/Span'
          - type: 'null'
        text:
          type: string
      required:
      - name
      - text
      - params
      - blocks
      - loops
      - pseudos
      type: object
    RtlParam:
      description: Where a parameter arrives and where the function keeps it.
      properties:
        home:
          $ref: '#/components/schemas/Place'
        incoming:
          $ref: '#/components/schemas/Place'
        name:
          type: string
      required:
      - name
      - incoming
      - home
      type: object
    Rtx:
      description: An RTL expression.
      properties:
        code:
          description: '`set`, `plus`, `reg`, `mem`, `const_int` and so on.'
          type: string
        mode:
          description: The machine mode, such as `SI`; null where the expression has none.
          type:
          - string
          - 'null'
        name:
          description: The name of a register or symbol.
          type:
          - string
          - 'null'
        operands:
          items:
            $ref: '#/components/schemas/Rtx'
          type: array
        value:
          description: A constant's value, or the number of a register or label.
          type:
          - string
          - 'null'
      required:
      - code
      - operands
      type: object
    Run:
      description: One run of a program.
      properties:
        after:
          description: The pass after which it was interpreted. It is `gimple` for GIMPLE that ran as it was given.
          type:
          - string
          - 'null'
        engine:
          description: '`interpreter` or `native`.'
          type: string
        finding:
          oneOf:
          - $ref: '#/components/schemas/Finding'
          - type: 'null'
        leaks:
          description: The heap blocks that nothing pointed to at the exit, by the place that allocated them.
          items:
            $ref: '#/components/schemas/Finding'
          type: array
        microseconds:
          description: How long the program ran.
          format: int64
          minimum: 0
          type: integer
        outcome:
          description: '`exit`, `signal`, `undefined`, `limit` or `unsupported`. The last three have a `finding`.'
          type: string
        passes:
          description: |-
            With `"after": "each"`, the run after each pass, in order. The other fields then describe
            the first. The list ends early at a pass that differs, and when the time is used up.
          items:
            $ref: '#/components/schemas/PassRun'
          type:
          - array
          - 'null'
        profile:
          oneOf:
          - $ref: '#/components/schemas/Profile'
          - type: 'null'
        signal:
          description: The signal's name, such as `SIGABRT`.
          type:
          - string
          - 'null'
        stack:
          description: Where an interpreted program raised its signal, innermost first.
          items:
            $ref: '#/components/schemas/Frame'
          type: array
        statements:
          description: The statements of the blocks that the interpreter entered. PHIs do not count.
          format: int64
          minimum: 0
          type:
          - integer
          - 'null'
        status:
          description: The exit status; after a signal, 128 and its number, as in a shell.
          format: int32
          minimum: 0
          type:
          - integer
          - 'null'
        stderr:
          type: string
        stdout:
          description: Bytes that are not UTF-8 become U+FFFD.
          type: string
        trace:
          description: The first steps, in order. If it is as long as was asked for, the run may have gone on.
          items:
            $ref: '#/components/schemas/Step'
          type:
          - array
          - 'null'
        truncated:
          description: The program wrote more than the limit, and was stopped.
          type: boolean
      required:
      - engine
      - outcome
      - stdout
      - stderr
      - truncated
      - microseconds
      type: object
    RunRequest:
      additionalProperties: false
      description: One unit, and how to run its program.
      example:
        after: each
        args:
        - a
        - b
        options:
        - -O2
        outputs: []
        profile: true
        source: int puts(const char *); int main(int argc, char **argv) { while (--argc) puts(argv[argc]); }
        trace: 3
      properties:
        absent:
          description: |-
            The paths that were tried and lead to no file. With this field the request claims to
            describe all that the unit looks at: a path that it leaves out makes it `incomplete`, and
            `/v1/manifest` remembers it. It implies `"header_root": false`.
          items:
            type: string
          type:
          - array
          - 'null'
        after:
          description: |-
            The pass over GIMPLE after which to interpret. The default is `cfg`, before any
            optimisation. `each` runs the program after every pass, and compares the runs.
          type:
          - string
          - 'null'
        args:
          description: The program's arguments, after its name.
          items:
            type: string
          type: array
        clock:
          description: |-
            The time for `__DATE__` and `__TIME__`, in seconds since 1970, read as UTC. The default
            is the present.
          format: int64
          maximum: 253402300799
          minimum: 0
          type:
          - integer
          - 'null'
        dumps:
          description: The passes to dump, by name.
          items:
            type: string
          type: array
        engine:
          $ref: '#/components/schemas/Engine'
        files:
          additionalProperties:
            $ref: '#/components/schemas/Content'
          description: |-
            Further files by name, for `#include` and `#embed`. The names, absolute ones too, are in
            the request's own file system, never the host's.
          propertyNames:
            type: string
          type: object
        folder:
          description: The working folder that debug information and coverage name. The default is `.`.
          type:
          - string
          - 'null'
        functions:
          description: Narrows the dumps to these functions. An unknown name matches nothing.
          items:
            type: string
          type:
          - array
          - 'null'
        header_root:
          description: |-
            `false` hides the service's system headers, for a client that sends its own. A file is
            then found only by the very path that the preprocessor forms, `..` and all.
          type:
          - boolean
          - 'null'
        identities:
          additionalProperties:
            format: int32
            type:
            - integer
            - 'null'
          description: |-
            Which paths lead to one thing, for `#pragma once` and the search path: all the names of a
            file or folder have one number, and `null` is a missing folder. Other paths are compared
            by their text.
          propertyNames:
            type: string
          type: object
        link:
          description: The names of further units among `files`. They get the same options, and are linked in.
          items:
            type: string
          type: array
        name:
          description: |-
            The source's file name. The default is `main.c`. With `.gimple` at its end, the source
            is GIMPLE.
          type:
          - string
          - 'null'
        options:
          $ref: '#/components/schemas/Flags'
        outputs:
          description: The default is `["asm"]`.
          items:
            $ref: '#/components/schemas/Output'
          type:
          - array
          - 'null'
        profile:
          description: Asks the interpreter for counts by block, edge and line.
          type: boolean
        source:
          $ref: '#/components/schemas/Content'
        stdin:
          type: string
        trace:
          description: Asks the interpreter for this many of the first steps. The limit `max-trace` bounds it.
          format: int32
          minimum: 0
          type: integer
      required:
      - source
      type: object
    Slot:
      description: 'Memory in a function''s frame: an aggregate, or a variable whose address is taken.'
      properties:
        align:
          format: int32
          minimum: 0
          type: integer
        name:
          type: string
        size:
          format: int64
          minimum: 0
          type: integer
      required:
      - name
      - size
      - align
      type: object
    Span:
      description: |-
        A stretch of source text. Lines and columns count from 1, columns in bytes, and the end is
        exclusive. Code from a macro has the span of the macro's use.
      properties:
        column:
          format: int32
          minimum: 0
          type: integer
        end_column:
          format: int32
          minimum: 0
          type: integer
        end_line:
          format: int32
          minimum: 0
          type: integer
        file:
          type: string
        inlined_at:
          oneOf:
          - $ref: '#/components/schemas/Span'
            description: For inlined code, the call that it replaced, which may itself have been inlined.
          - type: 'null'
        inlined_from:
          description: For inlined code, the function that it was written in.
          type:
          - string
          - 'null'
        line:
          format: int32
          minimum: 0
          type: integer
      required:
      - file
      - line
      - column
      - end_line
      - end_column
      type: object
    SsaName:
      description: A value with one definition.
      properties:
        def:
          description: The id of the statement or PHI that defines it; null for a parameter's incoming value.
          format: int32
          minimum: 0
          type:
          - integer
          - 'null'
        name:
          type: string
        type:
          type: string
        uses:
          description: The ids of the statements and PHIs that read it.
          items:
            format: int32
            minimum: 0
            type: integer
          type: array
        variable:
          description: The source variable that it is a version of.
          type:
          - string
          - 'null'
      required:
      - name
      - type
      - uses
      type: object
    StackUsage:
      description: The size of a function's frame, return address included.
      properties:
        bytes:
          format: int64
          minimum: 0
          type: integer
        dynamic:
          description: Whether `alloca` or a variable-length array adds to it at run time.
          type: boolean
        function:
          type: string
        span:
          oneOf:
          - $ref: '#/components/schemas/Span'
          - type: 'null'
      required:
      - function
      - bytes
      - dynamic
      type: object
    Statement:
      description: A three-address statement.
      properties:
        code:
          description: |-
            `gimple_assign`, `gimple_call`, `gimple_cond`, `gimple_switch`, `gimple_goto`,
            `gimple_label`, `gimple_return`, `gimple_asm` or `gimple_debug`.
          type: string
        id:
          description: Unique among the function's statements and PHIs, and the same from pass to pass.
          format: int32
          minimum: 0
          type: integer
        memory_orders:
          description: |-
            The memory order of an atomic operation or a fence, such as `acquire`. A
            compare-exchange has a second, for when it fails.
          items:
            type: string
          type: array
        operands:
          description: What it reads.
          items:
            $ref: '#/components/schemas/Operand'
          type: array
        operation:
          description: 'What an assignment computes, a condition tests or an internal call does: `plus_expr`.'
          type:
          - string
          - 'null'
        origin:
          description: The id of the statement that it is a copy of.
          format: int32
          minimum: 0
          type:
          - integer
          - 'null'
        results:
          description: What it writes.
          items:
            $ref: '#/components/schemas/Operand'
          type: array
        span:
          oneOf:
          - $ref: '#/components/schemas/Span'
          - type: 'null'
        text:
          description: One or more lines.
          type: string
      required:
      - id
      - code
      - results
      - operands
      - text
      type: object
    Step:
      description: |-
        The state just after one statement or PHI, or after a function's entry. A call of one of the
        program's functions is two steps: before the callee's, and after them with its results.
      properties:
        block:
          description: The ids that the dump of the pass `after` has.
          format: int32
          minimum: 0
          type: integer
        depth:
          description: How many calls are in progress, inlined ones aside.
          format: int32
          minimum: 0
          type: integer
        frame:
          description: Numbers the calls of the run. Steps with the same number share their names.
          format: int64
          minimum: 0
          type: integer
        function:
          description: The function whose GIMPLE is running.
          type: string
        names:
          description: |-
            The names that this step assigned, such as `i_3`; at an entry, the parameters. The others
            have the values that earlier steps of this `frame` gave them.
          items:
            $ref: '#/components/schemas/Binding'
          type: array
        span:
          oneOf:
          - $ref: '#/components/schemas/Span'
          - type: 'null'
        stack:
          description: The innermost 12 frames, this one first.
          items:
            $ref: '#/components/schemas/Frame'
          type: array
        statement:
          description: Null at the function's entry.
          format: int32
          minimum: 0
          type:
          - integer
          - 'null'
        variables:
          description: |-
            Up to 32 variables of the source: the locals in scope, then the statics that the function
            names. One that lives in names shows the latest that is called after it.
          items:
            $ref: '#/components/schemas/Binding'
          type: array
        written:
          description: How many bytes of `stdout` have been written so far.
          format: int64
          minimum: 0
          type: integer
      required:
      - function
      - frame
      - depth
      - block
      - stack
      - names
      - variables
      - written
      type: object
    Timing:
      description: The wall time of one stage of a compilation.
      properties:
        compiled:
          description: 'In the stage `functions`: how many went through some pass.'
          minimum: 0
          type:
          - integer
          - 'null'
        microseconds:
          format: int64
          minimum: 0
          type: integer
        reused:
          description: 'In that stage: how many were taken whole from an earlier compilation of the unit.'
          minimum: 0
          type:
          - integer
          - 'null'
        stage:
          type: string
      required:
      - stage
      - microseconds
      type: object
    TreeDump:
      description: The typed tree of each function that the unit defines.
      properties:
        functions:
          items:
            $ref: '#/components/schemas/TreeFunction'
          type: array
        text:
          type: string
      required:
      - text
      - functions
      type: object
    TreeFunction:
      description: A function as the parser left it.
      properties:
        body:
          $ref: '#/components/schemas/TreeNode'
        lines:
          description: For each line of `text`, the source that it stands for.
          items:
            oneOf:
            - $ref: '#/components/schemas/Span'
            - type: 'null'
          type: array
        name:
          type: string
        params:
          description: A `parm_decl` for each parameter.
          items:
            $ref: '#/components/schemas/TreeNode'
          type: array
        span:
          oneOf:
          - $ref: '#/components/schemas/Span'
          - type: 'null'
        text:
          type: string
        type:
          description: Its C type.
          type: string
      required:
      - name
      - type
      - text
      - params
      - body
      type: object
    TreeNode:
      description: A statement, expression or declaration.
      properties:
        code:
          description: 'GCC''s name for the node where it has one: `plus_expr`, `var_decl`, `integer_cst`.'
          type: string
        declaration:
          oneOf:
          - $ref: '#/components/schemas/Span'
            description: 'For a declared name, wherever it is used: the span of the name in its declaration.'
          - type: 'null'
        name:
          description: The name of a declaration, member or label.
          type:
          - string
          - 'null'
        operands:
          items:
            $ref: '#/components/schemas/TreeNode'
          type: array
        operator:
          description: 'An operator as C writes it: `+`, `+=`.'
          type:
          - string
          - 'null'
        role:
          description: 'The part that it plays in its parent, where position does not say: `condition`, `step`.'
          type:
          - string
          - 'null'
        span:
          oneOf:
          - $ref: '#/components/schemas/Span'
          - type: 'null'
        type:
          description: Its C type; null for a statement.
          type:
          - string
          - 'null'
        value:
          description: A constant's value.
          type:
          - string
          - 'null'
      required:
      - code
      - operands
      type: object
    UnitResult:
      description: An answer has `ok`; a problem has `type`.
      oneOf:
      - $ref: '#/components/schemas/Answer'
      - $ref: '#/components/schemas/Problem'
    VariableLocation:
      description: |-
        Where a variable is during a stretch of code. The bounds are `offset`s of assembly lines,
        the end exclusive.
      properties:
        end:
          format: int32
          minimum: 0
          type: integer
        start:
          format: int32
          minimum: 0
          type: integer
        text:
          description: Such as `rdi`, `[CFA-20]` or `= 0`.
          type: string
      required:
      - start
      - end
      - text
      type: object
  securitySchemes:
    token:
      scheme: bearer
      type: http
