package dev.pista.app.ui.navigator;

import dev.pista.engine.model.Declarations;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Schema;
import dev.pista.engine.model.SchemaObject;
import dev.pista.engine.model.Sequence;
import dev.pista.engine.model.Table;
import dev.pista.engine.model.TableMember;
import dev.pista.engine.model.View;
import dev.pista.engine.report.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The declared objects by kind. What hangs on a table or view is found under it. */
record Outline(List<Entry> groups) {
    static final Outline EMPTY = new Outline(List.of());

    private static final List<Kind> FIRST_KINDS =
            List.of(Kind.TABLE, Kind.VIEW, Kind.TYPE, Kind.ROUTINE, Kind.SEQUENCE);

    /** A line of the outline. That of a group has no id. */
    record Entry(@Nullable ObjectId id, String label, String detail, List<Entry> children) {}

    static Outline of(Declarations declarations) {
        Schema schema = declarations.schema();
        Map<Kind, List<SchemaObject>> byKind = new LinkedHashMap<>();
        FIRST_KINDS.forEach(kind -> byKind.put(kind, new ArrayList<>()));
        Set<String> schemas = new HashSet<>();
        for (SchemaObject object : schema.objects()) {
            boolean implied = object instanceof Sequence && declarations.hasGeneratedName(object.id());
            if (!(object instanceof TableMember) && !object.id().isMember() && !implied) {
                byKind.computeIfAbsent(object.id().kind(), kind -> new ArrayList<>())
                        .add(object);
                schemas.add(object.id().schema());
            }
        }
        schemas.remove("");
        List<Entry> groups = new ArrayList<>();
        byKind.forEach((kind, objects) -> {
            List<Entry> entries = objects.stream()
                    .map(object -> entry(object, schema, schemas.size() > 1))
                    .sorted(Comparator.comparing(Entry::label, String.CASE_INSENSITIVE_ORDER))
                    .toList();
            if (!entries.isEmpty()) {
                groups.add(new Entry(null, plural(kind), Words.number(entries.size()), entries));
            }
        });
        return new Outline(groups);
    }

    private static Entry entry(SchemaObject object, Schema schema, boolean qualified) {
        ObjectId id = object.id();
        List<Entry> children = new ArrayList<>();
        if (object instanceof Table table) {
            table.columns()
                    .forEach(column -> children.add(
                            new Entry(column.id(), column.name(), column.type().sql(), List.of())));
        }
        if (object instanceof Table || object instanceof View) {
            for (TableMember member : schema.members(id.qualifiedName())) {
                children.add(new Entry(
                        member.id(), member.id().name(), member.id().kind().label(), List.of()));
            }
        }
        String name = qualified && !id.schema().isEmpty() ? id.schema() + "." + id.name() : id.name();
        return new Entry(
                id, name.isEmpty() ? id.label() : name, id.kind() == Kind.ROUTINE ? id.argumentList() : "", children);
    }

    private static String plural(Kind kind) {
        String label =
                Character.toUpperCase(kind.label().charAt(0)) + kind.label().substring(1);
        if (label.endsWith("y")) {
            return label.substring(0, label.length() - 1) + "ies";
        }
        return label.endsWith("ss") ? label + "es" : label.endsWith("s") ? label : label + "s";
    }
}
