"""Reads the annotation attributes."""

from jarpress.classfile.cursor import Cursor
from jarpress.classfile.format import MAX_NESTING
from jarpress.classfile.pool_reader import LimitError, PoolReader
from jarpress.model.annotations import Annotation, ElementValue, TypeAnnotation


def read_annotations(cursor: Cursor, pool: PoolReader, visible: bool) -> list[Annotation]:
    return [_read_annotation(cursor, pool, visible, 0) for _ in range(cursor.u2())]


def read_parameter_annotations(cursor: Cursor, pool: PoolReader, visible: bool) -> list[list[Annotation]]:
    return [read_annotations(cursor, pool, visible) for _ in range(cursor.u1())]


def _read_annotation(cursor: Cursor, pool: PoolReader, visible: bool, depth: int) -> Annotation:
    descriptor = pool.field_descriptor(cursor.u2())
    elements: list[tuple[str, ElementValue]] = []
    for _ in range(cursor.u2()):
        name = pool.utf8(cursor.u2())
        elements.append((name, read_element_value(cursor, pool, depth + 1)))
    return Annotation(descriptor, visible, elements)


def read_element_value(cursor: Cursor, pool: PoolReader, depth: int = 0) -> ElementValue:
    if depth > MAX_NESTING:
        raise LimitError(f"annotations are nested more than {MAX_NESTING} deep")
    value = ElementValue(chr(cursor.u1()))
    if value.tag in "BCDFIJSZ":
        value.number = pool.number(cursor.u2())
    elif value.tag == "s":
        value.text = pool.utf8(cursor.u2())
    elif value.tag == "c":
        index = cursor.u2()
        value.text = "V" if pool.utf8(index) == "V" else pool.field_descriptor(index)
    elif value.tag == "e":
        value.text = pool.field_descriptor(cursor.u2())
        value.constant = pool.utf8(cursor.u2())
    elif value.tag == "@":
        value.annotation = _read_annotation(cursor, pool, True, depth)
    elif value.tag == "[":
        value.items = [read_element_value(cursor, pool, depth + 1) for _ in range(cursor.u2())]
    else:
        raise ValueError(f"an annotation value has the unknown tag {value.tag!r}")
    return value


def read_type_annotations(cursor: Cursor, pool: PoolReader, visible: bool) -> list[TypeAnnotation]:
    """Their ranges are still byte offsets."""
    annotations: list[TypeAnnotation] = []
    for _ in range(cursor.u2()):
        kind = cursor.u1()
        ranges: list[tuple[int, int, int]] = []
        if kind in (0x40, 0x41):
            for _row in range(cursor.u2()):
                start = cursor.u2()
                end = start + cursor.u2()
                ranges.append((start, end, cursor.u2()))
        elif kind >= 0x43:
            offset = cursor.u2()
            ranges.append((offset, offset, 0))
        target = cursor.take(_target_size(kind))
        path = cursor.take(2 * cursor.u1())
        annotations.append(TypeAnnotation(kind, target, ranges, path, _read_annotation(cursor, pool, visible, 0)))
    return annotations


def _target_size(kind: int) -> int:
    if kind in (0x00, 0x01, 0x16) or 0x47 <= kind <= 0x4B:
        return 1
    if kind in (0x10, 0x11, 0x12, 0x17, 0x42):
        return 2
    if 0x13 <= kind <= 0x15 or 0x40 <= kind <= 0x46:
        return 0
    raise ValueError(f"a type annotation has the unknown target {kind:#x}")
