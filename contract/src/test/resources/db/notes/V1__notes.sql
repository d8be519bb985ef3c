create table notes (note text);
create table fence (epoch bigint not null, writes bigint not null);
insert into fence values (0, 0);
