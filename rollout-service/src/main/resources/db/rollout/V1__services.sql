-- A key is namespace/name. Documents are json, not jsonb, which would refuse a NUL in a pod's last words.
create table services (
    key         text primary key,
    definition  json not null,
    status      json not null,
    publication json not null
);

create table revisions (
    service text not null references services on delete cascade,
    name    text not null,
    body    json not null,
    primary key (service, name)
);

create table events (
    service  text   not null references services on delete cascade,
    sequence bigint not null,
    body     json   not null,
    primary key (service, sequence)
);

-- Absence is not an order, so a deletion is remembered until the autoscaler has surely heard of it.
create table tombstones (
    key        text primary key,
    version    bigint      not null,
    deleted_at timestamptz not null
);
