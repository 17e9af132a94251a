package dev.pista.engine.database.catalog;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.TableMember;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A table, view or composite type while it is being read. */
final class CatalogRelation {
    /** A column, and what an index on it would take by default. */
    record Field(ObjectId id, long typeOid, long collationOid) {}

    private final ObjectId id;
    private final Name name;
    private final Map<Long, Field> fields = new HashMap<>();
    private final List<Column> columns = new ArrayList<>();
    private final List<TableMember> members = new ArrayList<>();

    CatalogRelation(ObjectId id) {
        this.id = id;
        name = id.qualifiedName();
    }

    ObjectId id() {
        return id;
    }

    Name name() {
        return name;
    }

    void addColumn(long number, Column column, long typeOid, long collationOid) {
        columns.add(column);
        fields.put(number, new Field(column.id(), typeOid, collationOid));
    }

    void addMember(TableMember member) {
        members.add(member);
    }

    List<Column> columns() {
        return columns;
    }

    List<Attribute> attributes() {
        return columns.stream()
                .map(column -> new Attribute(column.name(), column.type(), column.collation()))
                .toList();
    }

    List<TableMember> members() {
        return members;
    }

    Field field(long number) {
        return requireNonNull(fields.get(number));
    }

    /** The column; the relation itself for 0 and for a system column. */
    ObjectId part(long number) {
        Field field = fields.get(number);
        return field == null ? id : field.id();
    }

    List<String> columnNames(long[] numbers) {
        List<String> names = new ArrayList<>(numbers.length);
        for (long number : numbers) {
            names.add(field(number).id().name());
        }
        return names;
    }
}
