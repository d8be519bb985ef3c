-- What a restart resumes from.
create table revisions (
  uid       text primary key,
  namespace text not null,
  service   text not null,
  name      text not null,
  memory    json not null
) with (fillfactor = 50); -- An awake revision's row is rewritten every second.

create table activators (
  id       text primary key,
  identity json not null
);

-- What people read later.
create table decisions (
  id        bigint generated always as identity primary key,
  namespace text not null,
  service   text not null,
  revision  text not null,
  at        timestamptz not null,
  pods      integer not null,
  reason    text not null,
  sentence  text not null,
  inputs    json not null
);
create index on decisions (namespace, service, id);

create table history (
  namespace      text not null,
  service        text not null,
  step           integer not null, -- seconds
  at             timestamptz not null,
  revision       text not null,
  requests       bigint not null,
  errors         bigint not null,
  latencies      bigint[] not null,
  demand_seconds double precision not null,
  most_waiting   integer not null,
  wanted_pods    integer not null,
  ready_pods     integer not null,
  primary key (namespace, service, step, at, revision)
);
create index on history (step, at);
