"""The items that a result was mined to answer for."""

from sqlmine.arguments.settings import Settings
from sqlmine.engines.workspace import Workspace
from sqlmine.features.constraints import side_codes
from sqlmine.results.contents import Contents
from sqlmine.rules.selection import SideCodes


def asked_codes(work: Workspace, result: Contents) -> SideCodes:
    summary = result.summary
    sides = Settings(antecedent=summary["antecedent"], consequent=summary["consequent"])
    return side_codes(work, result.parts.items, sides)
