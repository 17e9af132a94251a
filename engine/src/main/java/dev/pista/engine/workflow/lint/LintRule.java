package dev.pista.engine.workflow.lint;

import java.util.function.Consumer;

/** The rules that need only the files. Those that are on by default find faults; the others are matters of style. */
@SuppressWarnings("ImmutableEnumChecker") // The checks hold no state.
public enum LintRule implements BuiltInRule {
    REQUIRE_PRIMARY_KEY(
            true,
            KeyChecks::requirePrimaryKey,
            "Without a primary key, a single row cannot be addressed for sure, and logical replication cannot publish updates.",
            "CREATE TABLE notes (body text);"),
    PUBLICATION_NEEDS_IDENTITY(
            true,
            KeyChecks::publicationNeedsIdentity,
            "PostgreSQL refuses UPDATE and DELETE on a published table that has no replica identity.",
            """
            CREATE TABLE notes (id bigint PRIMARY KEY);
            ALTER TABLE notes REPLICA IDENTITY NOTHING;
            CREATE PUBLICATION feed FOR TABLE notes;"""),
    KEY_SEQUENCE_CYCLES(
            true,
            KeyChecks::keySequenceCycles,
            "When the sequence starts again, an INSERT fails whenever its number is still in use.",
            "CREATE TABLE jobs (id bigint GENERATED ALWAYS AS IDENTITY (MAXVALUE 9999 CYCLE) PRIMARY KEY);"),
    FK_NEEDS_INDEX(
            true,
            ForeignKeyChecks::needsIndex,
            "Without an index, deleting one referenced row, or changing its key, scans the whole referencing table.",
            "CREATE TABLE posts (id bigint PRIMARY KEY, parent bigint REFERENCES posts);"),
    FK_SAME_TYPE(
            true,
            ForeignKeyChecks::sameType,
            "The narrower column cannot hold every value of the other, and a cast between them can keep an index from being used.",
            "CREATE TABLE posts (id bigint PRIMARY KEY, next integer UNIQUE REFERENCES posts);"),
    FK_ACTION_FAILS(
            true,
            ForeignKeyChecks::actionFails,
            "The action violates NOT NULL, so the statement that sets it off fails.",
            "CREATE TABLE posts (id bigint PRIMARY KEY, next bigint NOT NULL UNIQUE REFERENCES posts ON DELETE SET NULL);"),
    FK_FROM_SERIAL(
            true,
            ForeignKeyChecks::fromSerial,
            "An INSERT that omits the column links the row to whichever row has the next number, instead of failing.",
            "CREATE TABLE posts (id bigint PRIMARY KEY, next bigserial UNIQUE REFERENCES posts);"),
    FK_TO_INHERITANCE_PARENT(
            true,
            ForeignKeyChecks::toInheritanceParent,
            "A query on the parent shows the rows of its children, but a foreign key rejects a reference to them.",
            """
            CREATE TABLE cities (id bigint PRIMARY KEY, twin bigint UNIQUE REFERENCES cities);
            CREATE TABLE capitals (PRIMARY KEY (id)) INHERITS (cities);"""),
    DUPLICATE_FOREIGN_KEY(
            true,
            ForeignKeyChecks::duplicate,
            "Each write is checked twice, and if the actions differ, the order of their triggers decides what happens.",
            "CREATE TABLE posts (id bigint PRIMARY KEY, next bigint UNIQUE REFERENCES posts, FOREIGN KEY (next) REFERENCES posts);"),
    DUPLICATE_INDEX(
            true,
            IndexChecks::duplicateIndex,
            "A second index on the same keys takes space and slows every write, and speeds up no query.",
            """
            CREATE TABLE users (id bigint PRIMARY KEY);
            CREATE INDEX users_id_idx ON users (id);"""),
    REDUNDANT_INDEX(
            true,
            IndexChecks::redundantIndex,
            "A B-tree index also serves searches on its leading keys, so an index on those alone mostly slows writes.",
            """
            CREATE TABLE likes (post bigint, reader bigint, PRIMARY KEY (post, reader));
            CREATE INDEX likes_post_idx ON likes (post);"""),
    POLICY_NEEDS_ROW_SECURITY(
            true,
            SecurityChecks::policyNeedsRowSecurity,
            "Until row security is enabled, every role with a privilege on the table sees all of its rows.",
            """
            CREATE TABLE notes (author name PRIMARY KEY);
            CREATE POLICY own ON notes USING (author = current_user);"""),
    ONLY_RESTRICTIVE_POLICIES(
            true,
            SecurityChecks::onlyRestrictivePolicies,
            "A restrictive policy only narrows what a permissive one allows. By itself it allows nothing.",
            """
            CREATE TABLE notes (author name PRIMARY KEY);
            ALTER TABLE notes ENABLE ROW LEVEL SECURITY;
            CREATE POLICY own ON notes AS RESTRICTIVE USING (author = current_user);"""),
    VIEW_BYPASSES_ROW_SECURITY(
            true,
            SecurityChecks::viewBypassesRowSecurity,
            "A view reads its tables as its owner, who is usually exempt from their policies. From PostgreSQL 15, security_invoker changes that.",
            """
            CREATE TABLE notes (author name PRIMARY KEY);
            ALTER TABLE notes ENABLE ROW LEVEL SECURITY;
            CREATE VIEW all_notes AS SELECT * FROM notes;"""),
    PARTITION_BYPASSES_ROW_SECURITY(
            true,
            SecurityChecks::partitionBypassesRowSecurity,
            "The policies of a partitioned table do not apply to a query that names a partition.",
            """
            CREATE TABLE notes (author name PRIMARY KEY) PARTITION BY LIST (author);
            ALTER TABLE notes ENABLE ROW LEVEL SECURITY;
            CREATE TABLE other_notes PARTITION OF notes DEFAULT;
            GRANT SELECT ON other_notes TO PUBLIC;"""),
    DEFINER_NEEDS_SEARCH_PATH(
            true,
            SecurityChecks::definerNeedsSearchPath,
            "The caller's search_path decides what the body's names mean, so a caller can have their own code run with the owner's privileges.",
            "CREATE FUNCTION shout(t text) RETURNS text SECURITY DEFINER LANGUAGE sql AS 'SELECT upper(t)';"),
    PUBLIC_CAN_WRITE(
            true,
            SecurityChecks::publicCanWrite,
            "Every role can change the table, including one that is created later only to read.",
            """
            CREATE TABLE notes (id bigint PRIMARY KEY);
            GRANT ALL ON notes TO PUBLIC;"""),
    COMPARISON_WITH_NULL(
            true,
            ExpressionChecks::comparisonWithNull,
            "A comparison with NULL gives NULL, which every CHECK accepts and every WHERE rejects.",
            "CREATE TABLE orders (id bigint PRIMARY KEY, state text CHECK (state IN ('open', 'paid', NULL)));"),
    CHECK_EXPIRES(
            true,
            ExpressionChecks::checkExpires,
            "Once the clock has passed a stored value, its row can neither be updated nor restored from a dump.",
            "CREATE TABLE offers (id bigint PRIMARY KEY, ends timestamptz CHECK (ends > now()));"),
    FROZEN_DEFAULT(
            true,
            ExpressionChecks::frozenDefault,
            "A constant such as 'now' is converted when the DDL runs, so every row gets that same moment.",
            "CREATE TABLE visits (id bigint PRIMARY KEY, began timestamptz DEFAULT 'now');"),
    FALSE_IMMUTABLE(
            true,
            RoutineChecks::falseImmutable,
            "PostgreSQL keeps the results of an IMMUTABLE function in indexes and cached plans, where they go stale.",
            "CREATE FUNCTION years(born date) RETURNS integer IMMUTABLE LANGUAGE sql AS 'SELECT (current_date - born) / 365';"),
    NON_VOLATILE_WRITES(
            true,
            RoutineChecks::nonVolatileWrites,
            "PostgreSQL creates a STABLE or IMMUTABLE function that changes rows, and refuses the statement when it runs.",
            """
            CREATE TABLE visits (id bigint PRIMARY KEY);
            CREATE FUNCTION forget() RETURNS void STABLE LANGUAGE plpgsql AS 'BEGIN DELETE FROM visits; END';"""),
    MISSING_RETURN(
            true,
            RoutineChecks::missingReturn,
            "PL/pgSQL raises an error when a function that has a result, or a trigger function, ends without RETURN.",
            "CREATE FUNCTION announce() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NOTIFY changed; END';"),
    DELETE_TRIGGER_RETURNS_NEW(
            true,
            RoutineChecks::deleteTriggerReturnsNew,
            "A BEFORE trigger that returns NULL skips the row, so the DELETE succeeds and deletes nothing.",
            """
            CREATE TABLE notes (id bigint PRIMARY KEY);
            CREATE FUNCTION announce() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NOTIFY changed; RETURN NEW; END';
            CREATE TRIGGER announce BEFORE UPDATE OR DELETE ON notes FOR EACH ROW EXECUTE FUNCTION announce();"""),
    TRIGGER_USES_UNKNOWN_COLUMN(
            true,
            RoutineChecks::triggerUsesUnknownColumn,
            "The fields of NEW and OLD are looked up when the trigger fires, so the write fails only then.",
            """
            CREATE TABLE notes (id bigint PRIMARY KEY, changed_at timestamptz);
            CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.updated_at := now(); RETURN NEW; END';
            CREATE TRIGGER touch BEFORE UPDATE ON notes FOR EACH ROW EXECUTE FUNCTION touch();"""),
    NAME_TOO_LONG(
            true,
            NameChecks::tooLong,
            "PostgreSQL cuts a name at 63 bytes, so errors and the catalog show another name, and two long names can collide.",
            "CREATE TABLE subscription_renewal_reminder_delivery_attempts_by_payment_method (id bigint PRIMARY KEY);"),
    NO_MONEY(
            true,
            TypeChecks.avoid("money", "numeric"),
            "The lc_monetary setting decides where the decimal point of a stored amount is, so another locale reads another amount.",
            "CREATE TABLE prices (id bigint PRIMARY KEY, amount money);"),
    PREFER_BIGINT_KEY(
            false,
            KeyChecks::preferBigintKey,
            "A sequence also spends numbers on failed and deleted rows, and widening a key later rewrites every table that holds it.",
            "CREATE TABLE events (id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY);"),
    UNIQUE_ALLOWS_NULLS(
            false,
            KeyChecks::uniqueAllowsNulls,
            "NULLs count as distinct, so the other columns of the key can repeat. From PostgreSQL 15 there is NULLS NOT DISTINCT.",
            "CREATE TABLE folders (id bigint PRIMARY KEY, parent bigint, title text NOT NULL, UNIQUE (parent, title));"),
    ROW_SECURITY_NEEDS_POLICY(
            false,
            SecurityChecks::rowSecurityNeedsPolicy,
            "Only the owner and the roles that bypass row security can use the table. That may be the aim, or a forgotten policy.",
            """
            CREATE TABLE notes (id bigint PRIMARY KEY);
            ALTER TABLE notes ENABLE ROW LEVEL SECURITY;"""),
    LOCAL_TIME_DEFAULT(
            false,
            ExpressionChecks::localTimeDefault,
            "Sessions with different TimeZone settings store different values for the same moment.",
            "CREATE TABLE visits (id bigint PRIMARY KEY, began timestamp DEFAULT now());"),
    PREFER_TIMESTAMPTZ(
            false,
            TypeChecks.avoid("timestamp without time zone", "timestamptz"),
            "A timestamp without a zone names no moment unless every client agrees on the zone.",
            "CREATE TABLE visits (id bigint PRIMARY KEY, began timestamp);"),
    NO_TIMETZ(
            false,
            TypeChecks.avoid("time with time zone", "timestamptz, or time and the name of a zone,"),
            "A fixed offset without a date cannot follow daylight saving time.",
            "CREATE TABLE shops (id bigint PRIMARY KEY, opens timetz);"),
    NO_CHAR(
            false,
            TypeChecks.avoid("character", "text"),
            "Values are padded with spaces, which some operators see and others do not. It saves no space.",
            "CREATE TABLE shops (id bigint PRIMARY KEY, code char(8));"),
    PREFER_JSONB(
            false,
            TypeChecks.avoid("json", "jsonb"),
            "json is parsed at every use, and has no equality operator and no GIN index.",
            "CREATE TABLE events (id bigint PRIMARY KEY, payload json);"),
    PREFER_IDENTITY(
            false,
            TypeChecks::preferIdentity,
            "The sequence of a serial needs grants of its own, and keeps its type when the column is widened by hand.",
            "CREATE TABLE events (id bigserial PRIMARY KEY);"),
    SNAKE_CASE_NAMES(
            false,
            NameChecks::snakeCase,
            "A name with a capital letter or a space needs double quotes in every query.",
            "CREATE TABLE \"OrderLines\" (id bigint PRIMARY KEY);"),
    RESERVED_WORD_NAME(
            false,
            NameChecks::reservedWord,
            "A reserved word needs double quotes. Without them it is an error or, as with user, means something else.",
            "CREATE TABLE logins (id bigint PRIMARY KEY, \"user\" text);");

    private final boolean onByDefault;
    private final Consumer<Inspection> check;
    private final String reason;
    private final String example;

    LintRule(boolean onByDefault, Consumer<Inspection> check, String reason, String example) {
        this.onByDefault = onByDefault;
        this.check = check;
        this.reason = reason;
        this.example = example;
    }

    @Override
    public boolean isOnByDefault() {
        return onByDefault;
    }

    @Override
    public String reason() {
        return reason;
    }

    /** A schema that PostgreSQL accepts and that breaks this rule. */
    public String example() {
        return example;
    }

    void check(Inspection inspection) {
        check.accept(inspection);
    }
}
