package dev.pista.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.connections.Environment;
import dev.pista.app.ui.connections.SavedConnection;
import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.apply.history.History;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Step;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import javafx.scene.control.TextInputControl;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A window, and a database with one table that other sessions can get in the way on. */
abstract class ApplyTestBase extends EditingTestBase {
    protected static final String ORDERS = "CREATE TABLE orders (id int, total int);\n";
    protected static final String WITH_NOTE = "CREATE TABLE orders (id int, total int, note text);\n";
    protected static final String NOT_NULL = "CREATE TABLE orders (id int, total int NOT NULL);\n";
    protected static final String ADD_NOTE = "ALTER TABLE public.orders ADD COLUMN note text;";
    protected static final String APPLY_LOCK = "SELECT pg_advisory_lock(1349088116, hashtext(current_database()))";
    protected static final String OPEN_READ = "BEGIN; SELECT count(*) FROM orders";

    /** Options under which a step waits for as long as the test takes. */
    protected static final String PATIENT = "lock-timeout: 1h";

    protected TestDatabase database;
    private final List<Connection> sessions = new ArrayList<>();

    @BeforeEach
    final void createDatabase() {
        database = TestPostgres.create(ORDERS + "INSERT INTO orders VALUES (1, 10), (2, 10), (3, NULL);");
    }

    @AfterEach
    final void dropDatabase() {
        onFx(() -> workbench().connections().disconnect());
        database.close();
        sessions.forEach(Connections::close);
    }

    /** Opens a project with these lines in its {@code pista.yml}, and waits for its plan against staging. */
    protected final void plan(String sql, String... options) throws IOException {
        if (options.length > 0) {
            Files.write(Files.createDirectories(temporary.resolve("project")).resolve("pista.yml"), List.of(options));
        }
        openProject(sql);
        use(SavedConnection.of("Shop", Environment.STAGING, ""), database.target());
    }

    /** Makes the connection the window's target, and waits for its plan. */
    protected final void use(SavedConnection saved, Target target) {
        onFx(() -> {
            workbench().connections().addTemporary(new ActiveConnection(saved, target));
            workbench().connections().activate(saved);
        });
        awaitPlan();
    }

    /** Another client, called {@code rival}, that has run the script and stays connected. */
    protected final Connection rival(String sql) {
        Connection session = database.session("SET application_name = rival");
        sessions.add(session);
        TestDatabase.execute(session, sql);
        return session;
    }

    protected final List<String> statements() {
        return awaitPlan().steps().stream().map(Step::sql).toList();
    }

    protected final List<String> columns() {
        return database.query(
                "SELECT attname FROM pg_attribute WHERE attrelid = 'orders'::regclass AND attnum > 0 ORDER BY attnum");
    }

    protected final Path historyFolder() {
        return directories().data().resolve("history");
    }

    protected final List<ApplyRecord> records() {
        return new History(historyFolder()).list().records();
    }

    protected final boolean isOff(String label) {
        return fromFx(() -> command(label).disabledProperty().get());
    }

    protected final void apply() {
        await("Apply to be on", () -> !isOff("Apply"));
        run("Apply");
    }

    /** Sets the text of the field with this id, as soon as it shows. */
    protected final void fill(String id, String text) {
        await("the field " + id, () -> lookup("#" + id).tryQuery().isPresent());
        onFx(() -> lookup("#" + id).queryAs(TextInputControl.class).setText(text));
    }

    protected final void assertNothingWaits() {
        assertThat(database.query("SELECT query FROM pg_stat_activity"
                        + " WHERE datname = current_database() AND wait_event_type = 'Lock'"))
                .isEmpty();
    }
}
