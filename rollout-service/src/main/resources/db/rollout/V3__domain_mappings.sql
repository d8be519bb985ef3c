-- The host alone is the key, since it belongs to one namespace at a time.
create table domain_mappings (
    host text primary key,
    body json not null
);
