"""A study's recipes with the user's files that they need, for workers that cannot see them."""

import linecache
import os
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

import cloudpickle

from gridvac.config.files import naming
from gridvac.config.scenario import Scenario
from gridvac.maps import ROS_SUFFIXES
from gridvac.studies.cluster.imports import files_of_object, with_imports
from gridvac.studies.plan import Plan
from gridvac.studies.run_spec import Recipe


@dataclass
class Parcel:
    """Each of the user's folders has a numbered one on the worker."""

    seeds: range
    recipes: list[Recipe] = field(default_factory=list)  # their paths are relative to the parcel
    files: dict[str, bytes] = field(default_factory=dict)
    numbered: dict[str, str] = field(default_factory=dict)  # by the user's folder
    importable: list[str] = field(default_factory=list)  # for agents given as objects
    source_lines: dict[str, list[str]] = field(default_factory=dict)  # by the user's path

    def add(self, file: Path, folder: Path) -> str:
        number = self.numbered.setdefault(str(folder), str(len(self.numbered)))
        place = f"{number}/{file.relative_to(folder).as_posix()}"
        if place not in self.files:
            with naming(file):
                self.files[place] = file.read_bytes()
        return place

    def unpack(self, root: Path) -> list[Recipe]:
        """Only for a process that serves this study alone."""
        for place, content in self.files.items():
            (root / place).parent.mkdir(parents=True, exist_ok=True)
            (root / place).write_bytes(content)
        sys.path += [str(root / number) for number in self.importable]
        for path, lines in self.source_lines.items():  # a copied function keeps the user's path
            linecache.cache[path] = 0, None, lines, path
        return [_under(root, recipe) for recipe in self.recipes]

    def with_users_paths(self, message: str, root: Path) -> str:
        for folder, number in self.numbered.items():
            message = message.replace(f"{root / number}{os.sep}", os.path.join(folder, ""))
        return message


def pack(recipes: list[Recipe], plan: Plan) -> bytes:
    parcel = Parcel(plan.seeds)
    for source in plan.agents.values():
        if source.given and (found := files_of_object(source.given)):
            folder, files = found
            for file in files:
                parcel.add(file, folder)
                linecache.checkcache(str(file))
                parcel.source_lines[str(file)] = linecache.getlines(str(file))
            parcel.importable.append(parcel.numbered[str(folder)])
    agent_files = dict.fromkeys(recipe.source.file for recipe in recipes if recipe.source.file)
    for agent_file in agent_files:
        for file in with_imports([agent_file], agent_file.parent):
            parcel.add(file, agent_file.parent)
    for recipe in recipes:
        source, scenario = recipe.source, recipe.scenario
        if source.file:
            source = replace(source, file=Path(parcel.add(source.file, source.file.parent)))
        if map_file := scenario.settings.map.file:
            scenario = _with_map(scenario, _add_map(parcel, Path(map_file).expanduser()))
        parcel.recipes.append(replace(recipe, scenario=scenario, source=source, folder=Path()))
    return bytes(cloudpickle.dumps(parcel))


def _add_map(parcel: Parcel, file: Path) -> str:
    place = parcel.add(file, file.parent)
    if file.suffix.lower() in ROS_SUFFIXES:
        from gridvac.maps.ros import find_image, read_description

        described = read_description(file)
        image = find_image(file.parent, described.image)
        described.image = f"../{parcel.add(image, image.parent)}"
        parcel.files[place] = described.model_dump_json().encode()  # JSON is YAML
    return place


def _under(root: Path, recipe: Recipe) -> Recipe:
    source, scenario = recipe.source, recipe.scenario
    if source.file:
        source = replace(source, file=root / source.file)
    if map_file := scenario.settings.map.file:
        scenario = _with_map(scenario, str(root / map_file))
    return replace(recipe, scenario=scenario, source=source, folder=root)


def _with_map(scenario: Scenario, file: str) -> Scenario:
    moved = scenario.settings.map.model_copy(update={"file": file})
    return replace(scenario, settings=scenario.settings.model_copy(update={"map": moved}))
