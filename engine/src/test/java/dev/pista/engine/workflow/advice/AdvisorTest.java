package dev.pista.engine.workflow.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.workflow.lint.Finding;
import dev.pista.engine.workflow.lint.Linter;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import java.util.List;
import org.junit.jupiter.api.Test;

class AdvisorTest {
    private static Linter.Report advise(Target target, String rule) {
        Config config = Config.EMPTY.with(ConfigKey.LINT_DISABLE, "all").with(ConfigKey.LINT_ENABLE, rule);
        return Advisor.advise(target, config, new Cancellation());
    }

    @Test
    void aKeyRunsOutAtThreeQuartersOfTheNarrowerOfColumnAndSequence() {
        try (TestDatabase database = TestPostgres.create("""
                CREATE TABLE below (id serial);                 SELECT setval('below_id_seq', 1610612735);
                CREATE TABLE reached (id serial PRIMARY KEY);   SELECT setval('reached_id_seq', 1610612736);
                CREATE TABLE same_width (r int REFERENCES reached);
                CREATE TABLE restarted (id smallint GENERATED ALWAYS AS IDENTITY);
                ALTER TABLE restarted ALTER id RESTART WITH 30000;
                CREATE TABLE half_widened (id serial);          SELECT setval('half_widened_id_seq', 2000000000);
                ALTER TABLE half_widened ALTER id TYPE bigint;
                CREATE TABLE wide (id bigserial PRIMARY KEY);   SELECT setval('wide_id_seq', 2000000000);
                CREATE TABLE narrow_reference (r int REFERENCES wide);
                CREATE SEQUENCE down INCREMENT -1;              SELECT setval('down', -2000000000);
                CREATE SCHEMA "Other";
                CREATE DOMAIN small AS numeric(9);
                CREATE TABLE "Other".falling (id int DEFAULT nextval('down')::int, digit int DEFAULT nextval('down') % 10);
                CREATE SEQUENCE up START 800000000;
                CREATE TABLE digits (id small DEFAULT nextval('up')) PARTITION BY HASH (id);
                CREATE TABLE part PARTITION OF digits FOR VALUES WITH (MODULUS 1, REMAINDER 0);
                CREATE TABLE ring (id int GENERATED ALWAYS AS IDENTITY (MAXVALUE 100 START 99 CYCLE));
                CREATE SEQUENCE alone MAXVALUE 100 START 75;
                """)) {
            database.session("BEGIN; LOCK reached, wide, narrow_reference, digits");
            assertThat(advise(database.target(), "key-running-out").findings())
                    .extracting(finding -> finding.object() + ": " + finding.message())
                    .containsExactlyInAnyOrder(
                            "column public.reached.id: it is at 1,610,612,736, which is 75% of the limit of integer (2,147,483,647)",
                            "column public.restarted.id: it is at 30,000, which is 91% of the limit of smallint (32,767)",
                            "column public.half_widened.id: it is at 2,000,000,000, which is 93% of the limit of sequence public.half_widened_id_seq (2,147,483,647)",
                            "column public.narrow_reference.r: the key that it references is at 2,000,000,000, which is 93% of the limit of integer (2,147,483,647)",
                            "column \"Other\".falling.id: it is at -2,000,000,000, which is 93% of the limit of integer (-2,147,483,648)",
                            "column public.digits.id: it is at 800,000,000, which is 80% of the limit of numeric(9,0) (999,999,999)",
                            "sequence public.alone: it is at 75, which is 75% of its limit (100)");
        }
    }

    @Test
    void aSequenceThatCannotBeReadIsNamed() {
        try (TestDatabase database = TestPostgres.create("""
                CREATE ROLE advised;
                CREATE TABLE secret (id serial);
                CREATE TABLE usable (id smallserial);
                SELECT setval('usable_id_seq', 32000);
                GRANT USAGE ON SEQUENCE usable_id_seq TO advised;
                """)) {
            Linter.Report report = advise(database.targetAs("advised"), "key-running-out");
            assertThat(report.findings()).extracting(Finding::object).containsExactly("column public.usable.id");
            assertThat(report.warnings())
                    .singleElement()
                    .asString()
                    .contains("public.secret_id_seq", "SELECT privilege");
        }
    }

    @Test
    void findsInvalidAndUnusedIndexesAndUnvalidatedConstraints() {
        try (TestDatabase database = TestPostgres.create("""
                CREATE TABLE t (id int PRIMARY KEY, a int, b int, parent int);
                INSERT INTO t VALUES (1, 1, 1), (2, 1, 2);
                CREATE INDEX used ON t (b);
                CREATE INDEX idle ON t (a);
                CREATE INDEX for_key ON t (parent);
                ALTER TABLE t ADD CONSTRAINT to_parent FOREIGN KEY (parent) REFERENCES t NOT VALID;
                CREATE DOMAIN d AS int;
                ALTER DOMAIN d ADD CONSTRAINT positive CHECK (VALUE > 0) NOT VALID;
                CREATE TABLE split (a int, b int) PARTITION BY LIST (a);
                CREATE TABLE part PARTITION OF split DEFAULT;
                CREATE INDEX idle_family ON split (a);
                CREATE INDEX unattached ON ONLY split (b);
                ALTER TABLE split ADD CONSTRAINT small CHECK (a < 9) NOT VALID;
                """)) {
            assertThatThrownBy(() -> database.execute("CREATE UNIQUE INDEX CONCURRENTLY failed ON t (a)"))
                    .hasMessageContaining("23505");
            database.execute("SET enable_seqscan = off; SELECT a FROM t WHERE b = 2");
            database.await("SELECT pg_stat_get_numscans('used'::regclass) > 0");
            database.session("BEGIN; LOCK t, split");

            List<Finding> findings = Advisor.advise(database.target(), Config.EMPTY, new Cancellation())
                    .findings();
            assertThat(findings)
                    .extracting(finding -> finding.rule() + ": " + finding.object())
                    .containsExactlyInAnyOrder(
                            "invalid-index: index public.failed",
                            "invalid-index: index public.unattached",
                            "constraint-not-validated: domain constraint positive on public.d",
                            "constraint-not-validated: constraint small on public.split",
                            "constraint-not-validated: foreign key to_parent on public.t",
                            "unused-index: index public.for_key",
                            "unused-index: index public.idle",
                            "unused-index: index public.idle_family");
            assertThat(findings)
                    .filteredOn(finding -> finding.subject().name().equals("for_key"))
                    .singleElement()
                    .satisfies(finding -> {
                        assertThat(finding.message())
                                .contains("the statistics were", " ago", "standby", "foreign key to_parent needs it");
                        assertThat(finding.fix()).isNull();
                    });
            Config others = Config.EMPTY.with(ConfigKey.EXCLUDE, List.of("t", "s*", "d"));
            assertThat(Advisor.advise(database.target(), others, new Cancellation())
                            .findings())
                    .isEmpty();
        }
    }
}
