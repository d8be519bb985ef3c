openapi: 3.1.0
info:
  title: Sluice
  version: v1
  description: >-
    Services in Knative's shape, with their revisions and events. A body is read as YAML or JSON whatever its
    Content-Type, up to 1 MiB. Answers are JSON, or YAML with `Accept: application/yaml`. An unknown query
    parameter is refused. A call that the token's role or namespaces don't allow gets a 403. In a viewer's
    answers, the values that an app is given read `(hidden from viewers)`, and messages lack what it printed.
servers:
  - url: /
security:
  - token: []

paths:
  /api/v1/openapi.yaml:
    get:
      operationId: getOpenApi
      summary: This document
      responses:
        "200":
          description: The description of the API.
          content:
            application/yaml: {}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/whoami:
    get:
      operationId: whoAmI
      summary: Say what the token allows
      responses:
        "200":
          description: The token's name, role and namespaces.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Identity"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/apply:
    post:
      operationId: applyServices
      summary: Create or update every service of a file, or none
      parameters:
        - name: namespace
          in: query
          description: For the services that name none.
          schema: {type: string, default: default}
        - $ref: "#/components/parameters/dryRun"
      requestBody:
        required: true
        description: Services as documents separated by `---`, as a `List`, or as an array.
        content:
          application/yaml: {}
          application/json: {}
      responses:
        "200":
          description: The services, in the file's order.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ServiceList"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Conflict"}
        "422": {$ref: "#/components/responses/Invalid"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/services:
    get:
      operationId: listAllServices
      summary: List or watch the services of every namespace that the token may read
      parameters:
        - $ref: "#/components/parameters/labelSelector"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/continue"
        - $ref: "#/components/parameters/watch"
      responses:
        "200": {$ref: "#/components/responses/Services"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/namespaces/{namespace}/services:
    parameters:
      - $ref: "#/components/parameters/namespace"
    get:
      operationId: listServices
      summary: List or watch the services of a namespace
      parameters:
        - $ref: "#/components/parameters/labelSelector"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/continue"
        - $ref: "#/components/parameters/watch"
      responses:
        "200": {$ref: "#/components/responses/Services"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/namespaces/{namespace}/services/{name}:
    parameters:
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/name"
    get:
      operationId: getService
      summary: Read or watch a service
      parameters:
        - $ref: "#/components/parameters/watch"
      responses:
        "200":
          description: The service, or with `watch` its changes.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Service"}
            text/event-stream:
              schema: {$ref: "#/components/schemas/WatchStream"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: putService
      summary: Create or update a service
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/ifMatch"
        - name: If-None-Match
          in: header
          description: "`*` creates, and never updates."
          schema: {type: string}
      requestBody:
        required: true
        content:
          application/yaml:
            schema: {$ref: "#/components/schemas/Service"}
          application/json:
            schema: {$ref: "#/components/schemas/Service"}
      responses:
        "200": {$ref: "#/components/responses/Service"}
        "201": {$ref: "#/components/responses/Service"}
        "409": {$ref: "#/components/responses/Conflict"}
        "412": {$ref: "#/components/responses/PreconditionFailed"}
        "422": {$ref: "#/components/responses/Invalid"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteService
      summary: Delete a service with its revisions and events
      description: Its pods drain and stop after the answer.
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/ifMatch"
      responses:
        "200":
          description: The service as it last was.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Service"}
        "412": {$ref: "#/components/responses/PreconditionFailed"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/namespaces/{namespace}/services/{name}/revisions:
    parameters:
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/name"
    get:
      operationId: listRevisions
      summary: List a service's revisions, newest first
      parameters:
        - $ref: "#/components/parameters/labelSelector"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/continue"
      responses:
        "200":
          description: A page of revisions.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Page"
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Revision"}}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/namespaces/{namespace}/services/{name}/revisions/{revision}:
    parameters:
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/name"
      - $ref: "#/components/parameters/revision"
    get:
      operationId: getRevision
      summary: Read a revision
      responses:
        "200": {$ref: "#/components/responses/Revision"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/namespaces/{namespace}/services/{name}/revisions/{revision}/scale:
    parameters:
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/name"
      - $ref: "#/components/parameters/revision"
      - $ref: "#/components/parameters/dryRun"
    put:
      operationId: overrideScale
      summary: Override a revision's scale bounds, with no new revision
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ScaleOverride"}
      responses:
        "200": {$ref: "#/components/responses/Revision"}
        "422": {$ref: "#/components/responses/Invalid"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: liftScaleOverride
      summary: Give a revision its own bounds back
      responses:
        "200": {$ref: "#/components/responses/Revision"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/namespaces/{namespace}/services/{name}/events:
    parameters:
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/name"
    get:
      operationId: listEvents
      summary: List a service's last 100 events, oldest first
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/continue"
      responses:
        "200":
          description: A page of events.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Page"
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Event"}}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/namespaces/{namespace}/services/{name}/rollouts:
    parameters:
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/name"
    get:
      operationId: listRollouts
      summary: List a service's last 20 rollouts
      responses:
        "200":
          description: Newest first. Only the first can be running.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Rollouts"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/namespaces/{namespace}/services/{name}/rollouts/{command}:
    parameters:
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/name"
      - $ref: "#/components/parameters/dryRun"
    post:
      operationId: steerRollout
      summary: Steer the newest rollout. Asking for what is already so changes nothing
      parameters:
        - {name: command, in: path, required: true, schema: {enum: [pause, resume, promote, abort, retry]}}
      responses:
        "200":
          description: The rollouts after the command.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Rollouts"}
        "409": {$ref: "#/components/responses/Problem"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/namespaces/{namespace}/services/{name}/rollouts/undo:
    parameters:
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/name"
      - $ref: "#/components/parameters/dryRun"
    post:
      operationId: undoRollout
      summary: Send all traffic to a kept revision, without editing the spec
      parameters:
        - {name: to, in: query, description: The revision. By default the previous one., schema: {type: string}}
      responses:
        "200":
          description: The rollouts after the command.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Rollouts"}
        "409": {$ref: "#/components/responses/Problem"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/namespaces/{namespace}/services/{name}/scaling:
    parameters:
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/name"
    get:
      operationId: explainScale
      summary: Say why each revision has the pods that it has
      responses:
        "200":
          description: Each revision's current decision.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Decisions"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/namespaces/{namespace}/services/{name}/scaling/decisions:
    parameters:
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/name"
    get:
      operationId: listDecisions
      summary: List a week of the autoscaler's decisions
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
        - {name: before, in: query, description: Only decisions with a lower id., schema: {type: integer}}
      responses:
        "200":
          description: Newest first.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Decisions"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/namespaces/{namespace}/services/{name}/scaling/history:
    parameters:
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/name"
    get:
      operationId: getHistory
      summary: Read demand, pods, rate, errors and latency over time
      parameters:
        - {name: range, in: query, description: 'Such as 15m, 6h or 7d.', schema: {type: string, default: 1h}}
      responses:
        "200":
          description: Points by revision, oldest first. Idle steps are left out.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/History"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/summary:
    get:
      operationId: rankServices
      summary: List services at a glance, the most urgent state first
      parameters:
        - {name: search, in: query, description: Words that `namespace/name` must all contain., schema: {type: string}}
        - {name: state, in: query, description: 'Only these states, with commas between.', schema: {type: string}}
        - name: failing
          in: query
          description: Services to rank as ERRORS, as `namespace/name` with commas between. /api/v1/activity tells which.
          schema: {type: string}
        - {name: skip, in: query, description: How many to leave out at the start., schema: {type: integer, minimum: 0}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/labelSelector"
      responses:
        "200":
          description: A page, and by state the counts of all that the search finds.
          content:
            application/json:
              schema:
                type: object
                properties:
                  counts: {type: object, additionalProperties: {type: integer}}
                  items: {type: array, items: {$ref: "#/components/schemas/Summary"}}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/namespaces/{namespace}/services/{name}/summary:
    parameters:
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/name"
    get:
      operationId: getSummary
      summary: Read a service at a glance
      responses:
        "200":
          description: Its state, and its revisions' traffic, pods and scale settings.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Summary"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/activity:
    get:
      operationId: listActivity
      summary: Read the traffic of every service that has any
      responses:
        "200":
          description: By namespace and name.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Activity"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/namespaces/{namespace}/services/{name}/scaling/activity:
    parameters:
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/name"
    get:
      operationId: getActivity
      summary: Read a service's traffic
      responses:
        "200":
          description: One item, or none if it has no traffic.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Activity"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/namespaces/{namespace}/services/{name}/pods:
    parameters:
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/name"
    get:
      operationId: listPods
      summary: List a service's pods
      responses:
        "200":
          description: The pods of all its revisions.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Pods"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/namespaces/{namespace}/services/{name}/pods/{pod}:
    parameters:
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/name"
      - $ref: "#/components/parameters/pod"
    delete:
      operationId: replacePod
      summary: Drain a pod and replace it
      responses:
        "202":
          description: The pod is leaving.
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/namespaces/{namespace}/services/{name}/pods/{pod}/logs:
    parameters:
      - $ref: "#/components/parameters/namespace"
      - $ref: "#/components/parameters/name"
      - $ref: "#/components/parameters/pod"
    get:
      operationId: getPodLogs
      summary: Read what a pod's container wrote
      parameters:
        - name: container
          in: query
          description: By default, the container that takes requests.
          schema: {type: string}
        - name: tailLines
          in: query
          description: How many lines from the end.
          schema: {type: integer}
        - name: after
          in: query
          description: An earlier answer's Sluice-Log-Position, for what was written since.
          schema: {type: string}
      responses:
        "200":
          description: Standard output and standard error.
          headers:
            Sluice-Log-Position: {description: Where this text ends., schema: {type: string}}
            Sluice-Log-Gap: {description: Present if lines before this text are lost., schema: {type: string}}
          content:
            text/plain:
              schema: {type: string}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/domainmappings:
    get:
      operationId: listAllDomainMappings
      summary: List the domain mappings of every namespace that the token may read
      parameters:
        - $ref: "#/components/parameters/labelSelector"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/continue"
      responses:
        "200": {$ref: "#/components/responses/DomainMappings"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/namespaces/{namespace}/domainmappings:
    parameters:
      - $ref: "#/components/parameters/namespace"
    get:
      operationId: listDomainMappings
      summary: List the domain mappings of a namespace
      parameters:
        - $ref: "#/components/parameters/labelSelector"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/continue"
      responses:
        "200": {$ref: "#/components/responses/DomainMappings"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/namespaces/{namespace}/domainmappings/{host}:
    parameters:
      - $ref: "#/components/parameters/namespace"
      - {name: host, in: path, required: true, schema: {type: string, format: hostname}}
    get:
      operationId: getDomainMapping
      summary: Read a domain mapping
      responses:
        "200": {$ref: "#/components/responses/DomainMapping"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: putDomainMapping
      summary: Claim a host for the namespace, and lead it to a service
      parameters:
        - $ref: "#/components/parameters/dryRun"
      requestBody:
        required: true
        content:
          application/yaml:
            schema: {$ref: "#/components/schemas/DomainMapping"}
          application/json:
            schema: {$ref: "#/components/schemas/DomainMapping"}
      responses:
        "200": {$ref: "#/components/responses/DomainMapping"}
        "201": {$ref: "#/components/responses/DomainMapping"}
        "409": {$ref: "#/components/responses/Conflict"}
        "422": {$ref: "#/components/responses/Invalid"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteDomainMapping
      summary: Stop serving a host, and free it
      parameters:
        - $ref: "#/components/parameters/dryRun"
      responses:
        "200": {$ref: "#/components/responses/DomainMapping"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Problem"}

components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: A viewer may make every GET but that of a pod's logs, and a deployer every call, in its namespaces.

  parameters:
    namespace: {name: namespace, in: path, required: true, schema: {type: string}}
    name: {name: name, in: path, required: true, schema: {type: string}}
    revision: {name: revision, in: path, required: true, schema: {type: string}}
    pod: {name: pod, in: path, required: true, schema: {type: string}}
    dryRun:
      name: dryRun
      in: query
      description: Check and answer as usual, and store nothing.
      schema: {type: string, enum: ["true", "false", All]}
    watch:
      name: watch
      in: query
      description: Answer with server-sent events, unpaged.
      schema: {type: boolean}
    labelSelector:
      name: labelSelector
      in: query
      description: As in Kubernetes, such as `team=shop,tier in (web,api),!legacy`.
      schema: {type: string}
    limit:
      name: limit
      in: query
      description: A page holds at most 2,000 items, whatever is asked.
      schema: {type: integer, minimum: 0, default: 500}
    continue:
      name: continue
      in: query
      description: The previous page's `metadata.continue`.
      schema: {type: string}
    ifMatch:
      name: If-Match
      in: header
      description: The ETag that the service must still have.
      schema: {type: string}

  headers:
    ETag:
      description: The service's `metadata.resourceVersion`, in quotes. A change of status leaves it as it is.
      schema: {type: string}

  responses:
    Service:
      description: The service as stored, with its defaults and its status.
      headers:
        ETag: {$ref: "#/components/headers/ETag"}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Service"}
    Services:
      description: A page of services, or with `watch` their changes.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/ServiceList"}
        text/event-stream:
          schema: {$ref: "#/components/schemas/WatchStream"}
    Revision:
      description: The revision.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Revision"}
    DomainMapping:
      description: The domain mapping.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/DomainMapping"}
    DomainMappings:
      description: A page of domain mappings, in order of host.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Page"
              - properties:
                  items: {type: array, items: {$ref: "#/components/schemas/DomainMapping"}}
    Problem:
      description: What went wrong.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Forbidden:
      $ref: "#/components/responses/Problem"
      description: The token is a viewer, or has no access to the namespace.
    Conflict:
      $ref: "#/components/responses/Problem"
      description: The resourceVersion is out of date, or a host or a revision's name is taken.
    PreconditionFailed:
      $ref: "#/components/responses/Problem"
      description: If-Match or If-None-Match doesn't hold.
    Invalid:
      $ref: "#/components/responses/Problem"
      description: Fields are faulty, and `errors` lists them.
    Unavailable:
      $ref: "#/components/responses/Problem"
      description: The database is away, or too many changes are waiting. Send the request again.

  schemas:
    Identity:
      type: object
      required: [name, role, namespaces]
      properties:
        name: {type: string}
        role: {enum: [viewer, deployer]}
        namespaces: {type: array, items: {type: string}, description: "`*` stands for all."}
    Service:
      type: object
      required: [apiVersion, kind, spec]
      properties:
        apiVersion: {const: serving.knative.dev/v1}
        kind: {const: Service}
        metadata: {$ref: "#/components/schemas/Metadata"}
        spec:
          type: object
          required: [template]
          properties:
            template:
              type: object
              required: [spec]
              properties:
                metadata: {$ref: "#/components/schemas/Metadata"}
                spec: {$ref: "#/components/schemas/RevisionSpec"}
            traffic: {type: array, maxItems: 200, items: {$ref: "#/components/schemas/TrafficTarget"}}
        status:
          type: object
          readOnly: true
          properties:
            observedGeneration: {type: integer}
            conditions: {type: array, items: {$ref: "#/components/schemas/Condition"}}
            latestCreatedRevisionName: {type: string}
            latestReadyRevisionName: {type: string}
            url: {type: string, format: uri}
            address:
              type: object
              properties:
                url: {type: string, format: uri}
            traffic:
              description: The last route that every activator applied.
              type: array
              items: {$ref: "#/components/schemas/TrafficTarget"}
    Revision:
      type: object
      properties:
        apiVersion: {const: serving.knative.dev/v1}
        kind: {const: Revision}
        metadata: {$ref: "#/components/schemas/Metadata"}
        spec: {$ref: "#/components/schemas/RevisionSpec"}
        status:
          type: object
          properties:
            observedGeneration: {type: integer}
            conditions: {type: array, items: {$ref: "#/components/schemas/Condition"}}
            containerStatuses: {type: array, items: {$ref: "#/components/schemas/ContainerStatus"}}
            initContainerStatuses: {type: array, items: {$ref: "#/components/schemas/ContainerStatus"}}
            actualReplicas: {type: integer}
            desiredReplicas: {type: integer}
            scaleOverride: {$ref: "#/components/schemas/ScaleOverride"}
    DomainMapping:
      type: object
      required: [apiVersion, kind, spec]
      properties:
        apiVersion: {const: serving.knative.dev/v1beta1}
        kind: {const: DomainMapping}
        metadata: {$ref: "#/components/schemas/Metadata"}
        spec:
          type: object
          required: [ref]
          properties:
            ref:
              type: object
              required: [apiVersion, kind, name]
              properties:
                apiVersion: {enum: [serving.knative.dev/v1, v1]}
                kind: {enum: [Service, Route]}
                name: {type: string, description: "A service's name, or `TAG-NAME` for one of its tags."}
                namespace: {type: string, description: The mapping's own.}
        status:
          type: object
          readOnly: true
          properties:
            observedGeneration: {type: integer}
            conditions: {type: array, items: {$ref: "#/components/schemas/Condition"}}
            url: {type: string}
            address: {type: object, properties: {url: {type: string}}}
    Metadata:
      type: object
      properties:
        name: {type: string, maxLength: 63}
        namespace: {type: string, maxLength: 63}
        labels: {type: object, additionalProperties: {type: string}}
        annotations: {type: object, additionalProperties: {type: string}}
        resourceVersion:
          type: string
          description: If it is one of Sluice's, the write succeeds only while the service still has it.
        uid: {type: string, readOnly: true}
        generation: {type: integer, readOnly: true}
        creationTimestamp: {type: string, format: date-time, readOnly: true}
    RevisionSpec:
      description: A Kubernetes PodSpec, with the limits on requests beside its fields.
      type: object
      required: [containers]
      additionalProperties: true
      properties:
        containers: {type: array, minItems: 1, items: {type: object}}
        containerConcurrency: {type: integer, minimum: 0, default: 0}
        timeoutSeconds: {type: integer, minimum: 0, default: 300}
        responseStartTimeoutSeconds: {type: integer, minimum: 0}
        idleTimeoutSeconds: {type: integer, minimum: 0}
    TrafficTarget:
      type: object
      properties:
        tag: {type: string}
        revisionName: {type: string}
        latestRevision: {type: boolean}
        percent: {type: integer, minimum: 0, maximum: 100}
        url: {type: string, format: uri, readOnly: true}
    Condition:
      type: object
      required: [type, status]
      properties:
        type: {type: string}
        status: {enum: ["True", "False", Unknown]}
        reason: {type: string}
        message: {type: string}
        severity: {enum: [Info, Warning], description: Set on conditions that don't count toward Ready.}
        lastTransitionTime: {type: string, format: date-time}
    ContainerStatus:
      type: object
      properties:
        name: {type: string}
        imageDigest: {type: string, description: Absent while the image is not pinned.}
    ScaleOverride:
      type: object
      minProperties: 1
      additionalProperties: false
      properties:
        minScale: {type: integer, minimum: 0}
        maxScale: {type: integer, minimum: 0, description: 0 for no limit.}
    Event:
      type: object
      required: [sequence, time, type, reason, message]
      properties:
        sequence: {type: integer}
        time: {type: string, format: date-time}
        type: {enum: [Normal, Warning]}
        reason:
          enum: [Created, Updated, Adopted, RevisionReady, RevisionFailed, TrafficMoved, RevisionCollected, ScaleOverridden,
                 ScaleOverrideLifted, RolloutStarted, RolloutStepPassed, RolloutPaused, RolloutResumed, RolloutHalted,
                 RolloutPromoted, RolloutSucceeded, RolloutRollingBack, RolloutRolledBack, RolloutSuperseded,
                 RolloutRetried, RolloutUndone, NameUnavailable, Other]
        revision: {type: string}
        message: {type: string}
        actor: {type: string, description: The name of the token that asked for it.}
    Shares:
      description: Percentages by revision.
      type: object
      additionalProperties: {type: integer}
    Count:
      type: object
      properties:
        bad: {type: integer}
        all: {type: integer}
    Rollouts:
      type: object
      properties:
        items:
          type: array
          items:
            type: object
            properties:
              number: {type: integer}
              actor: {type: string, description: The name of the token whose change or command began it.}
              phase: {enum: [JUDGING, MOVING, ROLLING_BACK, SUCCEEDED, ROLLED_BACK, SUPERSEDED]}
              hold: {enum: [NONE, PAUSED, AWAITING_APPROVAL, HALTED]}
              message: {type: string}
              waitingFor: {type: string}
              startedAt: {type: string, format: date-time}
              endedAt: {type: string, format: date-time}
              from: {$ref: "#/components/schemas/Shares"}
              intended: {$ref: "#/components/schemas/Shares"}
              effective: {$ref: "#/components/schemas/Shares"}
              canary:
                type: object
                properties:
                  revision: {type: string}
                  stable: {type: string}
                  steps: {type: array, items: {type: integer}}
                  step: {type: integer, description: An index into steps.}
                  secondsAtStep: {type: integer}
                  verdict:
                    type: object
                    properties:
                      answer: {enum: [WORSE, WITHIN_MARGIN, NOT_ENOUGH_EVIDENCE]}
                      doubtful: {type: boolean}
                      evidence: {type: string}
                  tests:
                    description: Under errors, median and tail.
                    type: object
                    additionalProperties:
                      type: object
                      properties:
                        canary: {$ref: "#/components/schemas/Count"}
                        stable: {$ref: "#/components/schemas/Count"}
                        likelihoodRatio: {type: number}
    Decisions:
      type: object
      properties:
        caveat: {type: [string, "null"], description: Why present figures may be out of date.}
        items:
          type: array
          items:
            type: object
            required: [revision, pods, reason, sentence, inputs]
            properties:
              id: {type: integer}
              at: {type: string, format: date-time}
              revision: {type: string}
              pods: {type: integer}
              reason: {type: string}
              sentence: {type: string}
              inputs: {type: object, additionalProperties: {type: number}}
    Summary:
      type: object
      properties:
        namespace: {type: string}
        name: {type: string}
        url: {type: string, format: uri}
        state: {enum: [FAILED, ERRORS, HELD, ROLLED_BACK, DEGRADED, ROLLING_OUT, STARTING, SERVING, ASLEEP]}
        message: {type: string}
        overruled: {type: boolean, description: A rollback or an undo keeps traffic from following the spec.}
        rollout:
          description: The running one.
          type: object
          properties:
            number: {type: integer}
            phase: {type: string}
            hold: {type: string}
        revisions:
          description: Those that are routed, have pods or took part in the last rollout, oldest first.
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              generation: {type: integer}
              percent: {type: integer}
              tags: {type: array, items: {type: string}}
              readyPods: {type: integer}
              wantedPods: {type: integer}
              minScale: {type: integer}
              maxScale: {type: integer, description: 0 for no limit.}
              overridden: {type: boolean}
              windowSeconds: {type: integer}
              scaleDownDelaySeconds: {type: integer}
    Activity:
      type: object
      properties:
        caveat: {type: [string, "null"], description: Why present figures may be out of date.}
        items:
          type: array
          items:
            type: object
            properties:
              namespace: {type: string}
              name: {type: string}
              requestsPerSecond: {type: number, description: Over the last second.}
              waiting: {type: integer}
              recent:
                description: The last 30 seconds. Null with no request, and while Postgres is away.
                type: [object, "null"]
                properties:
                  requests: {type: integer}
                  errors: {type: integer}
                  p50Millis: {type: [number, "null"]}
                  p99Millis: {type: [number, "null"]}
    History:
      type: object
      properties:
        before:
          description: Each revision's pods when the range began, where an earlier point is kept.
          type: object
          additionalProperties:
            type: object
            properties:
              wantedPods: {type: integer}
              readyPods: {type: integer}
        stepSeconds: {type: integer}
        revisions:
          type: object
          additionalProperties:
            type: array
            items:
              type: object
              properties:
                at: {type: string, format: date-time}
                demandPods: {type: number}
                wantedPods: {type: integer}
                readyPods: {type: integer}
                waiting: {type: integer}
                requestsPerSecond: {type: number}
                errorsPerSecond: {type: number}
                p50Millis: {type: [number, "null"]}
                p99Millis: {type: [number, "null"]}
    Pods:
      type: object
      properties:
        items:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              revision: {type: string}
              state: {enum: [PARKING, PARKED, STARTING, SERVING, UNREADY, BROKEN, LEAVING, DRAINING, STOPPING]}
              address: {type: [string, "null"]}
              inFlight: {type: integer}
              restarts: {type: integer}
              createdAt: {type: string, format: date-time}
              fault:
                type: [object, "null"]
                properties:
                  kind: {enum: [CRASH, PULL, CONFIG, UNSCHEDULABLE, REFUSED, UNSUPPORTED, DEADLINE]}
                  reason: {type: string}
                  message: {type: string}
    Page:
      type: object
      required: [items]
      properties:
        apiVersion: {type: string}
        kind: {type: string}
        metadata:
          type: object
          properties:
            continue: {type: string, description: Absent on the last page.}
    ServiceList:
      $ref: "#/components/schemas/Page"
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Service"}}
    WatchStream:
      type: string
      description: >-
        An `ADDED` event for each service there is, then `SYNCED`, then `ADDED`, `MODIFIED` and `DELETED` as they
        happen. Each event's data is JSON with its `type`, and the service as `object`.
    Problem:
      description: RFC 9457.
      type: object
      properties:
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        instance: {type: string}
        errors:
          type: array
          maxItems: 100
          items:
            type: object
            properties:
              document: {type: integer, description: "Its place in the file, from 1."}
              line: {type: integer}
              field: {type: string}
              message: {type: string}
