"""What the prompt prints: the file and the blank form."""

from typing import Any

from clerkbench.tasks.schemes.case import CitizenFile
from clerkbench.tasks.schemes.form_filling.blank_form import boxes_of, target_scheme
from clerkbench.tasks.schemes.view import benefit_text, file_view, rulebook_view


def view(file: CitizenFile) -> dict[str, Any]:
    rules = rulebook_view(file.difficulty, conditions=False, benefits=file.difficulty != "easy")
    return file_view(file) | {"rulebook": rules, "form": form_view(file)}


def form_view(file: CitizenFile) -> dict[str, Any]:
    scheme = target_scheme(file)
    benefit = benefit_text(scheme) if file.difficulty != "easy" else None
    return {"scheme_id": scheme.id, "title": scheme.spec.name, "benefit": benefit, "boxes": box_hints(file)}


def box_hints(file: CitizenFile) -> dict[str, str]:
    return {box.name: box.hint for box in boxes_of(target_scheme(file), file.difficulty)}
