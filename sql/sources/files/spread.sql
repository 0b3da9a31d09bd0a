-- One row per record below the header, with a column for each cell.
select record as sqlmine_record, {% for title in header %}cells[{{ loop.index }}] as cell_{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %}

from {{ records }}
where record >= {{ start }}
