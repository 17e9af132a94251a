package dev.pista.engine.database.catalog;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Attributes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.TypeRef;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads operators, their classes and families, and casts. */
final class OperatorReader {
    /**
     * An operator without a function is a shell, left by another that names it as its commutator or negator. Such a link
     * is read both ways: whether the server stores the way back depends only on which of the two was created first.
     */
    private static final String OPERATORS =
            """
            SELECT oid, oprnamespace AS schema, oprname AS name, %s AS operands, oprcode, oprrest, oprjoin,
                   coalesce(nullif(oprcom, 0), (SELECT min(oid) FROM pg_operator WHERE oprcom = o.oid), 0)::regoper AS commutator,
                   coalesce(nullif(oprnegate, 0), (SELECT min(oid) FROM pg_operator WHERE oprnegate = o.oid), 0)::regoper AS negator,
                   oprcanhash, oprcanmerge
            FROM pg_operator o WHERE oprnamespace = :schemas AND oprcode <> 0 ORDER BY oid::regoperator::text COLLATE "C"
            """.formatted(Query.types("array_remove(ARRAY[oprleft, oprright], 0::oid)"));

    /**
     * The server ties each member to either a class or the family. The ties are settled first: until the catalog has been
     * analyzed after a {@code CREATE EXTENSION}, the planner expects one, and would print all members again for each.
     */
    private static final String MEMBERS = """
            WITH tie AS MATERIALIZED (
              SELECT classid AS catalog, objid AS oid, refclassid, refobjid FROM pg_depend d
              WHERE classid IN ('pg_amop'::regclass, 'pg_amproc'::regclass) AND objid >= 16384
                AND refclassid IN ('pg_opclass'::regclass, 'pg_opfamily'::regclass)
                AND NOT EXISTS (SELECT FROM pg_depend e WHERE (e.classid, e.objid) = (d.refclassid, d.refobjid) AND e.deptype = 'e'))
            SELECT tie.*, amopstrategy AS number, %s AS operands, amopopr::regoper::text AS member, NULL::text[] AS arguments,
              (SELECT opfnamespace FROM pg_opfamily WHERE oid = amopsortfamily) AS schema,
              (SELECT opfname FROM pg_opfamily WHERE oid = amopsortfamily) AS name
            FROM tie JOIN pg_amop a ON catalog = 'pg_amop'::regclass AND a.oid = tie.oid
            WHERE refclassid = 'pg_opclass'::regclass OR refobjid = amopfamily
            UNION ALL
            SELECT tie.*, amprocnum, %s, amproc::text, %s, NULL, NULL
            FROM tie JOIN pg_amproc a ON catalog = 'pg_amproc'::regclass AND a.oid = tie.oid JOIN pg_proc p ON p.oid = a.amproc
            WHERE refclassid = 'pg_opclass'::regclass OR refobjid = amprocfamily""".formatted(
                    Query.types("ARRAY[amoplefttype, amoprighttype]"),
                    Query.types("ARRAY[amproclefttype, amprocrighttype]"),
                    Query.types("p.proargtypes::oid[]"));

    private static final String FAMILIES = """
            SELECT f.oid, f.opfnamespace AS schema, f.opfname AS name, am.amname
            FROM pg_opfamily f JOIN pg_am am ON am.oid = f.opfmethod WHERE f.opfnamespace = :schemas ORDER BY f.opfname, am.amname""";

    private static final String CLASSES = """
            SELECT c.oid, c.opcnamespace AS schema, c.opcname AS name, am.amname, c.opcdefault, f.opfnamespace, f.opfname,
                   format_type(c.opcintype, NULL) AS type, format_type(nullif(c.opckeytype, 0), NULL) AS storage
            FROM pg_opclass c JOIN pg_am am ON am.oid = c.opcmethod JOIN pg_opfamily f ON f.oid = c.opcfamily
            WHERE c.opcnamespace = :schemas ORDER BY c.opcname, am.amname""";

    private static final String CASTS =
            """
            SELECT c.oid, %s AS types, c.castfunc::regproc AS function, %s AS arguments, c.castcontext, c.castmethod
            FROM pg_cast c LEFT JOIN pg_proc p ON p.oid = c.castfunc WHERE c.oid >= 16384
            ORDER BY c.castsource::regtype::text COLLATE "C", c.casttarget::regtype::text COLLATE "C"
            """.formatted(Query.types("ARRAY[c.castsource, c.casttarget]"), Query.types("p.proargtypes::oid[]"));

    private final CatalogContents reading;
    private final Map<Address, Attributes> members = new HashMap<>();

    OperatorReader(CatalogContents reading) {
        this.reading = reading;
    }

    List<Query> queries() {
        return List.of(
                reading.query(OPERATORS, this::operator),
                reading.query(MEMBERS, this::member),
                reading.query(FAMILIES, this::family),
                reading.query(CLASSES, this::operatorClass),
                reading.query(CASTS, this::cast));
    }

    private void operator(Row row) throws SQLException {
        Name name = reading.name(row);
        Attributes attributes = new Attributes()
                .name("function", row.name("oprcode"))
                .operator("commutator", Printed.operator(row.text("commutator")))
                .operator("negator", Printed.operator(row.text("negator")))
                .name("restrict", row.optionalName("oprrest"))
                .name("join", row.optionalName("oprjoin"))
                .flag("hashes", row.flag("oprcanhash"))
                .flag("merges", row.flag("oprcanmerge"));
        ObjectId id = new ObjectId(Kind.OPERATOR, name.schema(), "", name.name(), reading.types(row.texts("operands")));
        reading.add(SystemCatalog.PG_OPERATOR.row(row.number("oid")), attributes.of(id));
    }

    private void member(Row row) throws SQLException {
        Address member = new Address(row.number("catalog"), row.number("oid"));
        Address holder = new Address(row.number("refclassid"), row.number("refobjid"));
        reading.addPart(member, new CatalogContents.Part(holder, 0));
        Attributes attributes = members.computeIfAbsent(holder, address -> new Attributes());
        List<TypeRef> operands = reading.types(row.texts("operands"));
        if (SystemCatalog.PG_AMOP.hasOid(member.catalog())) {
            attributes.strategy(
                    row.integer("number"),
                    operands,
                    requireNonNull(Printed.operator(row.text("member"))),
                    row.optionalText("name") == null ? null : reading.name(row));
        } else {
            attributes.support(
                    row.integer("number"),
                    operands,
                    ObjectId.routine(row.name("member"), reading.types(row.texts("arguments"))));
        }
    }

    private void family(Row row) throws SQLException {
        Address address = SystemCatalog.PG_OPFAMILY.row(row.number("oid"));
        reading.add(address, members.getOrDefault(address, new Attributes()).of(methodId(Kind.OPERATOR_FAMILY, row)));
    }

    private void operatorClass(Row row) throws SQLException {
        Address address = SystemCatalog.PG_OPCLASS.row(row.number("oid"));
        String storage = row.optionalText("storage");
        Attributes attributes = members.getOrDefault(address, new Attributes())
                .put("type", reading.type(row.text("type")).sql())
                .flag("default", row.flag("opcdefault"))
                .name("family", new Name(reading.schema(row.number("opfnamespace")), row.text("opfname")))
                .put("storage", storage == null ? null : reading.type(storage).sql());
        reading.add(address, attributes.of(methodId(Kind.OPERATOR_CLASS, row)));
    }

    private ObjectId methodId(Kind kind, Row row) throws SQLException {
        Name name = reading.name(row);
        return new ObjectId(kind, name.schema(), row.text("amname"), name.name(), List.of());
    }

    private void cast(Row row) throws SQLException {
        Name function = row.optionalName("function");
        Attributes attributes = new Attributes()
                .put(
                        "function",
                        function == null
                                ? null
                                : ObjectId.routine(function, reading.types(row.texts("arguments")))
                                        .label())
                .flag("inout", row.code("castmethod") == 'i')
                .flag("assignment", row.code("castcontext") == 'a')
                .flag("implicit", row.code("castcontext") == 'i');
        ObjectId id = new ObjectId(Kind.CAST, "", "", "", reading.types(row.texts("types")));
        reading.add(SystemCatalog.PG_CAST.row(row.number("oid")), attributes.of(id));
    }
}
