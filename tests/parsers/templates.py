"""Checks that Django's admin and Sphinx's themes render the same from minified templates.

    templates.py BINARY    run.sh installs Django, Sphinx and html5lib, then calls this
"""

import importlib
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any
from xml.etree.ElementTree import Element

ADMIN_URLS = ["/", "/auth/", "/auth/user/", "/auth/user/add/", "/auth/user/1/change/", "/auth/user/1/delete/", "/password_change/"]
SPHINX_THEMES = ["basic", "classic", "agogo", "haiku", "scrolls"]
SPHINX_PAGE = "Title\n=====\n\nSome *text*::\n\n    if a:\n        b\n\n.. index:: entry\n\nSection\n-------\n\n- item\n"
PREFORMATTED = {"pre", "textarea"}
CODE_ELEMENTS = {"script", "style"}

Pages = dict[str, str]
urlpatterns: list[Any] = []


def list_nodes(element: Element, is_preformatted: bool = False) -> Iterator[str]:
    """Yields the elements and text nodes under `element`. Comments are skipped, and indentation becomes one newline."""
    is_token = element.get("name") == "csrfmiddlewaretoken"
    attributes = {name: value for name, value in element.items() if name != "style" and not is_token}
    yield f"<{element.tag} {attributes}>"
    is_preformatted = is_preformatted or element.tag in PREFORMATTED
    text = "" if element.tag in CODE_ELEMENTS else element.text or ""
    for child in [*element, None]:
        if child is None or isinstance(child.tag, str):
            yield "\n" if not is_preformatted and re.fullmatch(r"[ \t\n]*\n[ \t\n]*", text) else text
            text = ""
        if child is not None:
            yield from list_nodes(child, is_preformatted) if isinstance(child.tag, str) else []
            text += child.tail or ""
    yield f"</{element.tag}>"


def parse_page(page: str) -> list[str]:
    return list(list_nodes(importlib.import_module("html5lib").parse(page, namespaceHTMLElements=False)))


def minify_directory(binary: str, source: Path, output: Path) -> int:
    """Returns the number of templates that changed."""
    subprocess.run([binary, "run", "html", source, "-o", output, "--copy-rest", "--mangle", "--compress"], check=True)
    templates = source.rglob("*.html")
    return sum(path.read_bytes() != (output / path.relative_to(source)).read_bytes() for path in templates)


def get_directory(module: ModuleType) -> Path:
    return Path(module.__path__[0])


def start_admin() -> Any:
    """Returns a test client that is logged in to the admin. German makes a changed translation key visible."""
    applications = ["admin", "auth", "contenttypes", "sessions", "messages"]
    middleware = ["sessions.middleware.Session", "auth.middleware.Authentication", "messages.middleware.Message"]
    importlib.import_module("django.conf").settings.configure(
        SECRET_KEY="test",
        ALLOWED_HOSTS=["testserver"],
        LANGUAGE_CODE="de",
        STATIC_URL="/static/",
        ROOT_URLCONF=__name__,
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
        INSTALLED_APPS=[f"django.contrib.{name}" for name in applications],
        MIDDLEWARE=[f"django.contrib.{name}Middleware" for name in middleware],
    )
    importlib.import_module("django").setup()
    importlib.import_module("django.core.management").call_command("migrate", verbosity=0)
    admin = importlib.import_module("django.contrib.admin")
    urlpatterns.append(importlib.import_module("django.urls").path("", admin.site.urls))
    client = importlib.import_module("django.test").Client()
    client.force_login(importlib.import_module("django.contrib.auth.models").User.objects.create_superuser("user"))
    return client


def render_admin(client: Any, templates: Path) -> Pages:
    processors = ["template.context_processors.request", "contrib.auth.context_processors.auth"]
    backend = {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [templates],
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": [f"django.{name}" for name in processors]},
    }
    with importlib.import_module("django.test").override_settings(TEMPLATES=[backend]):
        responses = {url: client.get(url) for url in ADMIN_URLS}
    assert all(response.status_code == 200 for response in responses.values()), responses
    return {url: response.content.decode() for url, response in responses.items()}


def render_sphinx(themes: Path, project: Path) -> Pages:
    project.mkdir()
    (project / "index.rst").write_text(SPHINX_PAGE)
    for theme in SPHINX_THEMES:
        # A theme in `html_theme_path` takes precedence over the bundled theme of the same name.
        (project / "conf.py").write_text(f"html_theme = {theme!r}\nhtml_theme_path = [{str(themes)!r}]\nlanguage = 'de'\n")
        subprocess.run([sys.executable, "-m", "sphinx", "-q", project, project / "out" / theme], check=True)
    return {str(path.relative_to(project)): path.read_text() for path in project.rglob("*.html")}


def compare_pages(title: str, changed_count: int, expected: Pages, actual: Pages) -> bool:
    edited = [name for name in expected if len(expected[name]) != len(actual[name])]
    failures = [name for name in expected if parse_page(expected[name]) != parse_page(actual[name])]
    print(f"{title}: {changed_count} templates edited, {len(edited)} of {len(expected)} pages edited, {len(failures)} differ")
    for name in failures[:3]:
        pairs = zip(parse_page(expected[name]), parse_page(actual[name]), strict=False)
        print(name, next((pair for pair in pairs if pair[0] != pair[1]), None))
    return bool(edited) and not failures


def check_templates(binary: str, directory: Path) -> bool:
    client = start_admin()
    templates = get_directory(importlib.import_module("django.contrib.admin")) / "templates"
    changed_count = minify_directory(binary, templates, directory / "admin")
    admin_pages = [render_admin(client, path) for path in (templates, directory / "admin")]
    admin_passes = compare_pages("django", changed_count, *admin_pages)

    themes = get_directory(importlib.import_module("sphinx")) / "themes"
    changed_count = minify_directory(binary, themes, directory / "themes")
    expected = render_sphinx(themes, directory / "original")
    actual = render_sphinx(directory / "themes", directory / "minified")
    return compare_pages("sphinx", changed_count, expected, actual) and admin_passes


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        sys.exit(not check_templates(sys.argv[1], Path(temporary_directory)))
