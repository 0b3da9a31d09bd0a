-- Takes the file up again after detach.sql.
attach {{ path | literal }} as {{ catalog | identifier }} ({{ mode }});
use {{ catalog | identifier }};
detach sqlmine_stand_in
