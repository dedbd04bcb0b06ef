"""Saves a copy of the document as it is now, in the form that the program reads."""
from __future__ import annotations

import zipfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from com.sun.star.beans import PropertyValue
from com.sun.star.document.MacroExecMode import NEVER_EXECUTE
from com.sun.star.document.UpdateDocMode import NO_UPDATE
from com.sun.star.sheet.SheetLinkMode import NONE, VALUE

from . import Refusal

XLSX, ODS = "Calc MS Excel 2007 XML", "calc8"


def properties(**values: object) -> tuple[Any, ...]:
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


def real_sheets(document: Any) -> list[Any]:
    """To LibreOffice each scenario is a hidden sheet too, with a copy of its sheet's names."""
    return [sheet for sheet in document.Sheets if not sheet.IsScenario]


def export_simplified(context: Any, document: Any, path: Path) -> None:
    """LibreOffice leaves scenarios and sheets linked by value out of an .xlsx file, and then puts
    the names of all later sheets on the wrong ones. So it exports a document without either."""
    url = path.with_suffix(".ods").as_uri()
    document.storeToURL(url, properties(FilterName=ODS))
    desktop = context.ServiceManager.createInstance("com.sun.star.frame.Desktop")
    copy = desktop.loadComponentFromURL(url, "_blank", 0, properties(
        Hidden=True, PickListEntry=False, MacroExecutionMode=NEVER_EXECUTE, UpdateDocMode=NO_UPDATE))
    try:
        for name in copy.Sheets.ElementNames:
            if copy.Sheets[name].IsScenario:
                copy.Sheets.removeByName(name)
            else:
                copy.Sheets[name].setLinkMode(NONE)
        copy.storeToURL(path.as_uri(), properties(FilterName=XLSX))
    finally:
        copy.close(True)


def export(context: Any, document: Any, path: Path) -> dict[str, Any]:
    """Returns the document's sheets by their names in the copy, which are cut to 31 characters."""
    if any(sheet.IsScenario or sheet.LinkMode == VALUE for sheet in document.Sheets):
        export_simplified(context, document, path)
    else:
        document.storeToURL(path.as_uri(), properties(FilterName=XLSX))
    with zipfile.ZipFile(path) as package:
        workbook = ElementTree.fromstring(package.read("xl/workbook.xml"))
    names = [sheet.attrib["name"] for sheet in workbook.iterfind("{*}sheets/*")]
    sheets = real_sheets(document)
    if len(names) != len(sheets):
        raise Refusal(f"LibreOffice exported {len(names)} sheets, and there are {len(sheets)}.")
    return dict(zip(names, sheets))
