package dev.pista.engine.workflow.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.CancelledException;
import dev.pista.engine.testing.SystemPrograms;
import dev.pista.engine.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

class FleetStatusTest extends FleetTestBase {
    private String git(String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                SystemPrograms.require("git"),
                "-c",
                "user.name=test",
                "-c",
                "user.email=test@example.com",
                "-c",
                "commit.gpgsign=false"));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(out).isZero();
        return out.strip();
    }

    private String commit(String file, String text) throws Exception {
        Files.writeString(folder.resolve(file), text);
        git("init", "-q");
        git("add", file);
        git("commit", "-qm", "Change " + file);
        return git("rev-parse", "HEAD");
    }

    @Test
    void historyTellsBehindFromDrifted() throws Exception {
        commit("schema.sql", OLD);
        String old = commit("schema.sql", OLD + "-- The same schema.\n");
        commit("README.md", "No schema file, so no commit of the files.");
        commit("schema.sql", "CREATE TABLE (");
        String newest = commit("schema.sql", NEW);
        TestDatabase database =
                database(in("t_a", NEW), in("t_b", OLD), in("t_c", OLD + "CREATE INDEX hotfix ON orders (state)"));

        FleetStatus status = status(tenants(database, NEW));
        assertThat(states(status))
                .containsExactly(
                        "t_a current",
                        "t_b behind, missing column orders.note, missing constraint orders.orders_code_key",
                        "t_c drifted, extra index hotfix");
        assertThat(status.targets().get(0).commit().id()).isEqualTo(newest);
        assertThat(status.targets().get(1).commit().id()).isEqualTo(old);
        assertThat(status.targets().get(2).commit()).isNull();
        assertThat(status.targets().get(2).nearest().id()).isEqualTo(old);
        assertThat(status.notes()).singleElement().asString().contains("was passed over");

        TargetStatus beforeEdit = status(tenants(database, NEW + "CREATE TABLE uncommitted ();"), "t_a")
                .targets()
                .get(0);
        assertThat(beforeEdit.headline()).isEqualTo("behind, at " + newest.substring(0, 7) + " (Change schema.sql)");

        FleetStatus shallow = status(tenants(database, NEW, "depth: 1"), "t_b");
        assertThat(shallow.has(TargetStatus.State.DRIFTED)).isTrue();
        assertThat(shallow.notes()).singleElement().asString().contains("depth of 1 commit");
    }

    /** Tenants that are alike are compared only once, so whatever tells two apart must be seen. */
    @Test
    void noDifferenceHidesBehindATenantThatIsAlike() {
        String schema = NEW + "CREATE TABLE items (id int REFERENCES orders, plan int REFERENCES public.plans);";
        Map<String, String> changes = new TreeMap<>(Map.of(
                "t_1", "",
                "t_2", "",
                "t_3", "ALTER TABLE orders ALTER note SET DEFAULT 't_3.orders'",
                "t_4", "ALTER TABLE orders ALTER id SET DEFAULT nextval('t_2.orders_id_seq')",
                "t_5", "ALTER TABLE items DROP CONSTRAINT items_id_fkey, ADD FOREIGN KEY (id) REFERENCES t_2.orders",
                "t_6", "COMMENT ON TABLE orders IS 'by hand'",
                "t_7", "ALTER TYPE state ADD VALUE 'lost'",
                "t_8", "CREATE TABLE stray (id serial PRIMARY KEY)",
                "t_9", "CREATE OR REPLACE VIEW unpaid AS SELECT id FROM orders",
                "t_\"'; x", ""));
        TestDatabase database = database(
                "CREATE TABLE plans (id int PRIMARY KEY)",
                changes.keySet().stream().map(tenant -> in(tenant, schema)).collect(joining(";")));
        changes.forEach((tenant, sql) -> database.execute(in(tenant, sql)));

        FleetStatus status = status(tenants(database, schema));
        assertThat(states(status))
                .containsExactly(
                        "t_\"'; x current",
                        "t_1 current",
                        "t_2 current",
                        "t_3 drifted, different column orders.note",
                        "t_4 drifted, different column orders.id",
                        "t_5 drifted, different constraint items.items_id_fkey",
                        "t_6 drifted, different table orders",
                        "t_7 drifted, different type state",
                        "t_8 drifted, extra table stray",
                        "t_9 drifted, different view unpaid");
        assertThat(status.notes()).singleElement().asString().contains("no git history");

        database.execute("GRANT SELECT ON t_2.orders TO PUBLIC");
        assertThat(states(status(tenants(database, schema, "manage-grants: true"), "t_2", "/x$/")))
                .containsExactly("t_\"'; x current", "t_2 drifted, different table orders");
    }

    @Test
    void patternsPickTargetsAndOneThatMatchesNothingIsAnError() {
        TestDatabase database = database(in("t_1", ""), in("t_2", ""), in("t_11", ""));
        String name = database.target().database();
        Fleet fleet = tenants(database, OLD);
        Function<String, List<String>> picked = pattern -> status(fleet, pattern).targets().stream()
                .map(each -> name(each.target()))
                .toList();
        assertThat(picked.apply("t_1")).containsExactly("t_1");
        assertThat(picked.apply(name)).containsExactly("t_1", "t_11", "t_2");
        assertThat(picked.apply("test_*/*1")).containsExactly("t_1", "t_11");
        assertThat(status(fleet, "test_*").errors()).containsExactly("--target: the pattern test_* matches no target");
        assertThat(status(fleet(List.of(address(database)), OLD, "tenants: [t_*, x*]"))
                        .errors())
                .containsExactly("environment all: the pattern x* in tenants matches no schema");
        assertThat(status(fleet(List.of(address(database)), OLD, "databases: x*"))
                        .errors())
                .containsExactly("environment all: the pattern x* in databases matches no database");
    }

    @Test
    void aDatabaseThatIsReachedTwiceCountsOnce() {
        TestDatabase one = database(OLD);
        TestDatabase other = database(OLD);
        String alias = address(one) + " host=" + (address(one).contains("localhost") ? "127.0.0.1" : "localhost");
        assertThat(states(status(fleet(List.of(address(other), address(one), alias, address(other)), OLD))))
                .containsExactly(
                        other.target().database() + " current", one.target().database() + " current");
    }

    @Test
    void aSilentServerHoldsUpNoOther() throws IOException {
        TestDatabase database = database(OLD);
        List<String> seen = new ArrayList<>();
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            Fleet fleet = fleet(
                    List.of(
                            "host=127.0.0.1 dbname=mute connect_timeout=0 port=" + silent.getLocalPort(),
                            address(database),
                            address(database) + " dbname=gone"),
                    OLD,
                    "jobs: 1");
            Cancellation cancellation = new Cancellation();
            assertThatThrownBy(() -> FleetStatus.check(List.of(fleet), TargetFilter.ALL, cancellation, partial -> {
                        if (partial.has(TargetStatus.State.CURRENT) && partial.has(TargetStatus.State.UNREACHABLE)) {
                            seen.addAll(states(partial));
                            cancellation.request();
                        }
                    }))
                    .isInstanceOf(CancelledException.class);
        }
        assertThat(seen)
                .containsExactly("mute checking", database.target().database() + " current", "gone unreachable");
    }

    @Test
    @EnabledIfSystemProperty(named = "matrix", matches = "true")
    void aLockedTenantHidesNoOther() {
        TestDatabase database = database(in("t_a", OLD), in("t_b", OLD));
        database.session("BEGIN; LOCK t_a.orders");
        FleetStatus status = status(tenants(database, OLD));
        assertThat(states(status)).containsExactly("t_a unreachable", "t_b current");
        assertThat(status.targets().get(0).reason()).contains("holds ACCESS EXCLUSIVE on t_a.orders");
    }

    @Test
    void filesThatQualifyEveryNameNeedASchemaMap() {
        TestDatabase database = database(in("t_a", "CREATE TABLE orders (id int)"));
        String qualified = "CREATE TABLE public.orders (id int);";
        assertThatThrownBy(() -> status(tenants(database, qualified)))
                .hasMessageContaining("schema-map: {public: public}");
        assertThat(states(status(tenants(database, qualified, "schema-map: {public: public}"))))
                .containsExactly("t_a current");
    }
}
