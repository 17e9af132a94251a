package dev.pista.engine.plan.random;

import dev.pista.engine.plan.random.Script.Declared;
import java.util.Set;

/** Gives comments, grants and owners to what a script has declared. The roles are ones that every server has. */
record Annotations(Script script) {
    private static final Set<String> OWNED =
            Set.of("TABLE", "VIEW", "MATERIALIZED VIEW", "TYPE", "DOMAIN", "FUNCTION", "PROCEDURE", "SCHEMA");

    static boolean haveOwners(Script script) {
        return script.choices.fixed().has("owners", 0.1);
    }

    void write() {
        Choices themes = script.choices.fixed();
        boolean comments = themes.has("comments", 0.3);
        boolean grants = themes.has("grants", 0.25);
        boolean owners = haveOwners(script);
        for (Declared object : script.declared()) {
            Choices choices = script.choices.of(object.key());
            String subject = object.kind() + " " + object.designation();
            if (comments && choices.has("comment", 0.4)) {
                script.add("COMMENT ON " + subject + " IS " + choices.pick("remark", "'one'", "'it''s two'"));
            }
            if (owners && OWNED.contains(object.kind())) {
                // An owner that the files do not declare is left as it is.
                String owner = choices.maybe("owner", 0.4, "pg_read_all_data");
                boolean hadOwner =
                        !script.exchange(object.key() + " owner", owner).isEmpty();
                if (!owner.isEmpty() || hadOwner) {
                    script.add("ALTER " + subject + " OWNER TO " + (owner.isEmpty() ? "postgres" : owner));
                }
            }
            String privilege = grants && choices.has("grant", 0.4) ? privilege(object, choices) : "";
            if (!privilege.isEmpty()) {
                script.add("GRANT " + privilege
                        + choices.pick("grantee", " TO pg_monitor", " TO pg_monitor WITH GRANT OPTION", " TO PUBLIC"));
            }
        }
    }

    /** They apply to what the script declares after them. */
    void defaultPrivileges(String key) {
        String grant = script.choices.maybe(
                key,
                0.04,
                "GRANT SELECT ON TABLES TO pg_monitor",
                "IN SCHEMA public GRANT USAGE ON SEQUENCES TO pg_monitor",
                "GRANT EXECUTE ON FUNCTIONS TO pg_monitor");
        if (!grant.isEmpty()) {
            script.add("ALTER DEFAULT PRIVILEGES " + grant);
        }
    }

    private static String privilege(Declared object, Choices choices) {
        String name = object.designation();
        int dot = name.lastIndexOf('.');
        return switch (object.kind()) {
            case "TABLE", "VIEW", "MATERIALIZED VIEW" ->
                choices.pick("privileges", "SELECT", "SELECT, UPDATE") + " ON " + name;
            case "COLUMN" -> "SELECT (" + name.substring(dot + 1) + ") ON " + name.substring(0, dot);
            case "FUNCTION", "PROCEDURE" -> "EXECUTE ON " + object.kind() + " " + name;
            case "TYPE", "DOMAIN", "SEQUENCE", "SCHEMA" -> "USAGE ON " + object.kind() + " " + name;
            default -> "";
        };
    }
}
