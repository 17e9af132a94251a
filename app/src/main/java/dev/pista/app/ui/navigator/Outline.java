package dev.pista.app.ui.navigator;

import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The declared objects by kind, and first by schema if there are several. What hangs on a table is found under it. */
record Outline(List<Entry> groups) {
    static final Outline EMPTY = new Outline(List.of());
    static final Group ALL_TABLES = new Group("", Kind.TABLE);

    private static final List<Kind> FIRST_KINDS =
            List.of(Kind.TABLE, Kind.VIEW, Kind.TYPE, Kind.ROUTINE, Kind.SEQUENCE);

    /**
     * A line of the outline.
     *
     * @param key what it stands for through edits: an {@link ObjectId}, a {@link Group} or the name of a schema
     */
    record Entry(Object key, String label, String detail, List<Entry> children) {}

    /** The objects of one kind. The schema is empty at the top of the outline. */
    record Group(String schema, Kind kind) {}

    static Outline of(Declarations declarations) {
        Schema schema = declarations.schema();
        List<SchemaObject> listed = new ArrayList<>();
        Map<String, List<SchemaObject>> bySchema = new TreeMap<>();
        for (SchemaObject object : schema.objects()) {
            boolean implied = object instanceof Sequence && declarations.hasGeneratedName(object.id());
            if (!(object instanceof TableMember) && !object.id().isMember() && !implied) {
                listed.add(object);
                bySchema.computeIfAbsent(object.id().schema(), name -> new ArrayList<>())
                        .add(object);
            }
        }
        List<SchemaObject> outside = bySchema.getOrDefault("", List.of());
        bySchema.remove("");
        if (bySchema.size() <= 1) {
            return new Outline(groups("", listed, schema));
        }
        List<Entry> entries = new ArrayList<>();
        bySchema.forEach((name, objects) ->
                entries.add(new Entry(name, name, Words.number(objects.size()), groups(name, objects, schema))));
        entries.addAll(groups("", outside, schema));
        return new Outline(entries);
    }

    private static List<Entry> groups(String schemaName, List<SchemaObject> objects, Schema schema) {
        Map<Kind, List<Entry>> byKind = new LinkedHashMap<>();
        FIRST_KINDS.forEach(kind -> byKind.put(kind, new ArrayList<>()));
        objects.forEach(object -> byKind.computeIfAbsent(object.id().kind(), kind -> new ArrayList<>())
                .add(entry(object, schema)));
        List<Entry> groups = new ArrayList<>();
        byKind.forEach((kind, entries) -> {
            if (!entries.isEmpty()) {
                entries.sort(Comparator.comparing(Entry::label, String.CASE_INSENSITIVE_ORDER));
                groups.add(new Entry(new Group(schemaName, kind), plural(kind), Words.number(entries.size()), entries));
            }
        });
        return groups;
    }

    private static Entry entry(SchemaObject object, Schema schema) {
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
        return new Entry(
                id,
                id.name().isEmpty() ? id.label() : id.name(),
                id.kind() == Kind.ROUTINE ? id.argumentList() : "",
                children);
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
