package dev.pista.engine.database.catalog;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.TypeRef;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the readers of one snapshot share: what has been read so far, and where it is in the catalog. */
final class CatalogContents {
    private final Survey survey;
    private final boolean pretty;
    private final String schemaOids;
    private final List<SchemaObject> objects = new ArrayList<>();
    private final Map<Address, ObjectId> ids = new HashMap<>();
    private final Map<Address, Part> wholes = new HashMap<>();
    private final Map<Long, CatalogRelation> relations = new LinkedHashMap<>();
    private final Map<Long, Name> collations = new HashMap<>();
    private final Map<String, TypeRef> types = new HashMap<>();

    /** An object, or with a number other than 0 one of its columns. */
    record Part(Address address, int column) {
        /** Written out for speed, as in {@link ObjectId}. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Part that && address.equals(that.address) && column == that.column;
        }

        @Override
        public int hashCode() {
            return address.hashCode() * 31 + column;
        }
    }

    CatalogContents(Survey survey, boolean pretty) {
        this.survey = survey;
        this.pretty = pretty;
        schemaOids = anyOf(survey.schemasToRead());
    }

    static String anyOf(Set<Long> oids) {
        return oids.stream().map(String::valueOf).collect(joining(",", "ANY ('{", "}'::oid[])"));
    }

    /** A query in which {@code = :schemas} picks the schemas to read. */
    Query query(String sql, Query.Handler handler) {
        return new Query(sql.replace(":schemas", schemaOids), handler);
    }

    /** One piece of SQL from a major version on, and another before it. */
    String since(int majorVersion, String sql, String before) {
        return majorVersion() >= majorVersion ? sql : before;
    }

    int majorVersion() {
        return survey.majorVersion();
    }

    boolean pretty() {
        return pretty;
    }

    /** The name of a schema; empty for {@code pg_catalog}. */
    String schema(long oid) {
        return survey.schemas().getOrDefault(oid, "");
    }

    /** From the columns {@code schema}, an oid, and {@code name}. */
    Name name(Row row) throws SQLException {
        return new Name(schema(row.number("schema")), row.identifier("name"));
    }

    TypeRef type(String printed) {
        return types.computeIfAbsent(printed, Printed::type);
    }

    List<TypeRef> types(List<String> printed) {
        return printed.stream().map(this::type).toList();
    }

    Query collationNames() {
        return new Query(
                "SELECT oid, collnamespace AS schema, collname AS name FROM pg_collation",
                row -> collations.put(row.number("oid"), name(row)));
    }

    /** Null for 0. */
    @Nullable
    Name collation(long oid) {
        return collations.get(oid);
    }

    /** Notes that an object exists only as a part of another, or of an extension. */
    void addPart(Address part, Part whole) {
        wholes.putIfAbsent(part, whole);
    }

    @Nullable
    Part whole(Address part) {
        return wholes.get(part);
    }

    /** Keeps an object, unless it came with another or with an extension. */
    void add(Address address, SchemaObject object) {
        if (whole(address) == null) {
            objects.add(object);
            identify(address, object.id());
        }
    }

    void addMember(CatalogRelation relation, Address address, TableMember member) {
        relation.addMember(member);
        identify(address, member.id());
    }

    void identify(Address address, ObjectId id) {
        ids.put(address, id);
    }

    @Nullable
    ObjectId id(Part part) {
        CatalogRelation relation =
                part.column() == 0 ? null : relations.get(part.address().oid());
        return relation != null ? relation.part(part.column()) : ids.get(part.address());
    }

    void addRelation(long oid, CatalogRelation relation) {
        relations.put(oid, relation);
        identify(SystemCatalog.PG_CLASS.row(oid), relation.id());
    }

    /** Null for one that is not read, such as an extension's. */
    @Nullable
    CatalogRelation relation(long oid) {
        return relations.get(oid);
    }

    /** A query for what hangs on the relation in its column {@code relation}. */
    Query memberQuery(String sql, MemberHandler handler) {
        return query(sql, row -> {
            CatalogRelation relation = relations.get(row.number("relation"));
            if (relation != null) {
                handler.accept(relation, row);
            }
        });
    }

    interface MemberHandler {
        void accept(CatalogRelation relation, Row row) throws SQLException;
    }

    List<SchemaObject> objects() {
        List<SchemaObject> all = new ArrayList<>(objects);
        relations.values().forEach(relation -> all.addAll(relation.members()));
        return all;
    }
}
