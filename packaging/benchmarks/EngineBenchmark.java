import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.workflow.session.PlanningSession;
import dev.pista.engine.text.SourceFile;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Times whole commands beside {@code pg_dump}, counts their round trips, and times replanning. See {@code engine}. */
public final class EngineBenchmark {
    private static final String DATABASE = "pista_benchmark";
    private static final int WARM_UP = 40;
    private static final int EDITS = 100;
    private static final int CHANGES = 2;

    private final String pista;
    private final URI database;
    private final int tables;
    private final String same;
    private final String changed;

    private EngineBenchmark(String pista, Path folder, URI database, int tables) throws IOException {
        this.pista = pista;
        this.database = database;
        this.tables = tables;
        same = Files.writeString(folder.resolve("same.sql"), SampleSchema.tables(tables))
                .toString();
        changed = Files.writeString(folder.resolve("changed.sql"), SampleSchema.changed(tables))
                .toString();
    }

    /** Takes the launcher, an empty folder, the server, the number of tables, and the measurements to take. */
    public static void main(String[] arguments) throws Exception {
        URI server = URI.create(arguments[2]);
        int tables = arguments.length > 3 ? Integer.parseInt(arguments[3]) : 1_000;
        List<String> wanted = arguments.length > 4 ? List.of(arguments) : List.of("commands", "trips", "replan");
        URI database = server.resolve("/" + DATABASE);
        try (Connection admin = Connections.open(target(server.resolve("/postgres")), false, new Cancellation())) {
            Connections.execute(admin, "CREATE DATABASE " + DATABASE);
            try {
                SampleSchema.create(target(database), tables);
                new EngineBenchmark(arguments[0], Path.of(arguments[1]), database, tables).measure(wanted);
            } finally {
                Connections.execute(admin, "DROP DATABASE " + DATABASE + " WITH (FORCE)");
            }
        }
    }

    private void measure(List<String> wanted) throws Exception {
        if (wanted.contains("commands")) {
            Job.compare(jobs(database.toString()));
        }
        if (wanted.contains("trips")) {
            roundTrips();
        }
        if (wanted.contains("replan")) {
            replanning();
        }
    }

    private List<Job> jobs(String url) {
        return List.of(
                new Job("pg_dump --schema-only", 0, List.of("pg_dump", "--schema-only", url)),
                new Job("plan, no change", 0, List.of(pista, "plan", "-c", url, "--check", same)),
                new Job("plan, 10% changed", CHANGES, List.of(pista, "plan", "-c", url, "--check", "--explain", changed)),
                new Job("dump", 0, List.of(pista, "dump", "-c", url)),
                new Job("lint, every rule", 0, List.of(pista, "lint", "--lint-enable=all", same)),
                new Job("lint", 0, List.of(pista, "lint", same)));
    }

    private void roundTrips() throws Exception {
        int port = database.getPort() < 0 ? 5432 : database.getPort();
        try (CountingProxy proxy = new CountingProxy(database.getHost(), port)) {
            URI proxied = new URI(
                    "postgres", database.getUserInfo(), "localhost", proxy.port(), database.getPath(), null, null);
            for (Job job : jobs(proxied.toString())) {
                int before = proxy.trips();
                job.finish(job.start());
                Job.print("%-22s %6d round trips", job.name(), proxy.trips() - before);
            }
        }
    }

    /** As in the window, one parser and one session see a text in which another table is changed each time. */
    private void replanning() {
        Scope scope = Scope.of(List.of("public"), Set.of());
        SchemaParser parser = new SchemaParser();
        String text = SampleSchema.tables(tables);
        List<Double> millis = new ArrayList<>();
        try (PlanningSession session = PlanningSession.open(target(database), scope, new Cancellation())) {
            for (int edit = 0; edit < WARM_UP + EDITS; edit++) {
                int type = text.indexOf("int NOT NULL DEFAULT 0", text.indexOf("TABLE t" + edit * 7 % tables + " "));
                SourceFile file = new SourceFile("schema.sql", text.substring(0, type) + "big" + text.substring(type));
                long start = System.nanoTime();
                Plan plan = session.plan(parser.parse(List.of(file), scope.searchPath()), PlanOptions.of(scope));
                millis.add((System.nanoTime() - start) / 1e6);
                if (plan.steps().size() != 1) {
                    throw new IllegalStateException("expected one step, got " + plan.steps());
                }
            }
        }
        List<Double> warm = millis.subList(WARM_UP, millis.size());
        Job.print(
                "%-22s %6.1f ms median, %.1f ms 95th percentile",
                "replan", Job.percentile(warm, 50), Job.percentile(warm, 95));
    }

    private static Target target(URI database) {
        return Target.parse(database.toString(), System.getenv());
    }
}
