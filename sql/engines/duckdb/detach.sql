-- Lets go of a database file. A connection needs some database, so an empty one stands in.
attach ':memory:' as sqlmine_stand_in (read_write);
use sqlmine_stand_in;
detach {{ catalog | identifier }}
