-- Every write passes this one row, which holds the leader's epoch and counts its writes.
create table fence (
  epoch  bigint not null,
  writes bigint not null
);
insert into fence values (0, 0);
