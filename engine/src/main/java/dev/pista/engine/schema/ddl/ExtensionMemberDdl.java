package dev.pista.engine.schema.ddl;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.ObjectClass;
import dev.pista.engine.text.Quoting;
import java.util.List;

/** Statements about the members of extensions, which are not known by name until the extension is there. */
public final class ExtensionMemberDdl {
    /** Where the objects of a class are listed, and the prefix of that catalog's columns. */
    private record Catalog(String table, String prefix, String condition, String aliasType, char aclCode) {
        static Catalog of(ObjectClass objects) {
            return switch (objects) {
                case TABLES -> new Catalog("pg_class", "rel", "relkind IN ('r', 'p', 'f', 'v', 'm')", "regclass", 'r');
                case SEQUENCES -> new Catalog("pg_class", "rel", "relkind = 'S'", "regclass", 's');
                case ROUTINES -> new Catalog("pg_proc", "pro", "", "regprocedure", 'f');
                case FUNCTIONS -> new Catalog("pg_proc", "pro", "prokind <> 'p'", "regprocedure", 'f');
                case PROCEDURES -> new Catalog("pg_proc", "pro", "prokind = 'p'", "regprocedure", 'f');
                case TYPES ->
                    new Catalog(
                            "pg_type",
                            "typ",
                            "typtype <> 'm' AND oid NOT IN (SELECT typarray FROM pg_type)"
                                    + " AND typrelid NOT IN (SELECT oid FROM pg_class WHERE relkind <> 'c')",
                            "regtype",
                            'T');
                case SCHEMAS -> throw new IllegalArgumentException("no statement reaches the schemas of an extension");
            };
        }

        String members(List<String> extensions) {
            return "FROM " + table + "\n    WHERE (tableoid, oid) IN (SELECT classid, objid FROM pg_depend"
                    + " JOIN pg_extension e ON e.oid = refobjid\n      WHERE deptype = 'e' AND extname IN ("
                    + literals(extensions) + "))" + (condition.isEmpty() ? "" : "\n      AND " + condition);
        }
    }

    private ExtensionMemberDdl() {}

    /**
     * A query with a row for each privilege on each member: the member's number, schema, name and owner, then the
     * grantee, the privilege and whether it is grantable. A member on which nobody holds any has a row without the three.
     */
    public static String privileges(List<String> extensions, ObjectClass objects) {
        Catalog catalog = Catalog.of(objects);
        return """
                SELECT m.oid, n.nspname, m.name, pg_get_userbyid(m.owner) AS owner,
                  CASE grantee WHEN 0 THEN 'public' ELSE pg_get_userbyid(grantee)::text END AS role, privilege_type, is_grantable
                FROM (SELECT oid, %1$snamespace, %1$sname, %1$sowner, coalesce(%1$sacl, acldefault('%2$s', %1$sowner)) %3$s)
                  m(oid, schema, name, owner, acl)
                JOIN pg_namespace n ON n.oid = m.schema
                LEFT JOIN aclexplode(CASE WHEN cardinality(m.acl) > 0 THEN m.acl END) ON true""".formatted(catalog.prefix(), catalog.aclCode(), catalog.members(extensions));
    }

    /** Makes the changes, in their order, to each member that the connected role owns. */
    public static String change(List<String> extensions, List<Directive.MemberPrivileges> changes) {
        String loops = changes.stream().map(change -> loop(extensions, change)).collect(joining());
        return "DO " + Quoting.dollarQuoted("\nDECLARE pista_member text;\nBEGIN\n" + loops + "END\n") + ";";
    }

    private static String loop(List<String> extensions, Directive.MemberPrivileges change) {
        Catalog catalog = Catalog.of(change.objects());
        String prefix = catalog.prefix();
        boolean option = change.grants().get(0).grantable();
        String head = (change.grant() ? "GRANT " : option ? "REVOKE GRANT OPTION FOR " : "REVOKE ")
                + change.grants().stream().map(Grant::privilege).collect(joining(", ")) + " ON "
                + change.objects().kind() + " ";
        String tail = (change.grant() ? " TO " : " FROM ")
                + Clauses.role(change.role())
                + (change.grant() && option ? " WITH GRANT OPTION" : "");
        return "  FOR pista_member IN SELECT oid::" + catalog.aliasType() + " " + catalog.members(extensions)
                + "\n      AND pg_has_role(" + prefix + "owner, 'USAGE')"
                + (change.schema().isEmpty()
                        ? ""
                        : " AND " + prefix + "namespace = to_regnamespace(" + literal(quote(change.schema())) + ")")
                + (change.except().isEmpty()
                        ? ""
                        : " AND " + prefix + "name NOT IN (" + literals(change.except()) + ")")
                + "\n  LOOP\n    EXECUTE " + literal(head) + " || pista_member || " + literal(tail)
                + ";\n  END LOOP;\n";
    }

    private static String literals(List<String> texts) {
        return texts.stream().map(Quoting::literal).collect(joining(", "));
    }
}
