import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Target;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;

/** Times {@code status} of many tenant schemas beside {@code pg_dump} of their database. See {@code fleet}. */
public final class FleetBenchmark {
    private static final String DATABASE = "pista_fleet_benchmark";
    private static final int TABLES = 15;
    private static final int NOT_CURRENT = 2;

    private FleetBenchmark() {}

    /** Takes the launcher, an empty folder, the server, and the numbers of tenants to measure at, in rising order. */
    public static void main(String[] arguments) throws Exception {
        URI server = URI.create(arguments[2]);
        List<String> counts = arguments.length > 3
                ? List.of(arguments).subList(3, arguments.length)
                : List.of("75", "150", "300");
        String url = server.resolve("/" + DATABASE).toString();
        List<Job> jobs = List.of(
                new Job("pg_dump --schema-only", 0, List.of("pg_dump", "--schema-only", url)),
                new Job("status", NOT_CURRENT, status(arguments[0], project(Path.of(arguments[1]), url))));
        try (Connection admin = open(server.resolve("/postgres").toString())) {
            Connections.execute(admin, "CREATE DATABASE " + DATABASE);
            try (Connection database = open(url)) {
                int tenants = 0;
                for (String count : counts) {
                    while (tenants < Integer.parseInt(count)) {
                        Connections.execute(database, tenant(tenants++));
                    }
                    Connections.execute(database, "ANALYZE");
                    Job.print("%d tenants with %d tables each", tenants, TABLES);
                    Job.compare(jobs);
                }
            } finally {
                Connections.execute(admin, "DROP DATABASE " + DATABASE + " WITH (FORCE)");
            }
        }
    }

    private static List<String> status(String pista, Path project) {
        return List.of(pista, "status", "--check", "--config", project.toString());
    }

    /** Every tenth tenant is a commit behind, and every hundredth has an index of its own. */
    private static String tenant(int n) {
        return "CREATE SCHEMA tenant_%1$d; SET search_path = tenant_%1$d;".formatted(n)
                + (n % 10 == 9 ? SampleSchema.tables(TABLES) : SampleSchema.changed(TABLES))
                + (n % 100 == 50 ? "CREATE INDEX hotfix_%d ON t3 (amount)".formatted(n) : "");
    }

    private static Path project(Path work, String url) throws Exception {
        Path folder = Files.createDirectory(work.resolve("project"));
        git(folder, "init");
        for (String schema : List.of(SampleSchema.tables(TABLES), SampleSchema.changed(TABLES))) {
            Files.writeString(folder.resolve("schema.sql"), schema);
            git(folder, "add", ".");
            git(folder, "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com", "commit", "-m", "Change");
        }
        return Files.writeString(folder.resolve("pista.yml"), """
                format-version: 1
                environments:
                  production:
                    conn-string: %s
                    tenants: tenant_*
                """.formatted(url));
    }

    private static void git(Path folder, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of("git", "-C", folder.toString(), "-c", "init.defaultBranch=main"));
        command.addAll(List.of(arguments));
        Job job = new Job("git", 0, command);
        job.finish(job.start());
    }

    private static Connection open(String url) {
        return Connections.open(Target.parse(url, System.getenv()), false, new Cancellation());
    }
}
