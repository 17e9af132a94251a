package dev.pista.app.ui.demo;

import dev.pista.engine.Pista;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The demo's production tenants, and a git history for its files in which they and staging are each at a commit. It is
 * made after the window has opened, since only the Environments view needs it.
 */
final class DemoFleet {
    static final String DATABASE = "shop_tenants";

    private static final List<String> TENANTS = List.of("alder", "birch", "cedar", "elm", "fir", "oak");
    private static final String DRIFTED = "cedar";
    private static final String MODEL = "model";

    private final DemoShop shop;
    private final String tables;

    private DemoFleet(DemoShop shop) throws IOException {
        this.shop = shop;
        tables = DemoShop.resource("shop.sql").replaceAll("(?ms)^(INSERT|ANALYZE).*?;$", "");
    }

    static void load(DemoShop shop) throws IOException, SQLException, InterruptedException {
        new DemoFleet(shop).load();
    }

    private void load() throws IOException, SQLException, InterruptedException {
        shop.run("postgres", "CREATE DATABASE " + DATABASE);
        writeHistory();
        String rows = DemoShop.resource("tenant.sql");
        StringBuilder sql = new StringBuilder("DROP SCHEMA IF EXISTS " + MODEL + " CASCADE;");
        for (int i = 0; i < TENANTS.size(); i++) {
            sql.append(create("tenant_" + TENANTS.get(i)))
                    .append(rows.replace(":orders", String.valueOf(2000 * (i + 1))));
            sql.append(TENANTS.get(i).equals(DRIFTED) ? DemoShop.resource("production.sql") : "");
        }
        shop.run(DATABASE, sql.toString());
    }

    private String create(String schema) {
        return "CREATE SCHEMA " + schema + "; SET search_path = " + schema + ";" + tables;
    }

    /** Without git there is no history, and the view says that what is behind then counts as drifted. */
    private void writeHistory() throws IOException, SQLException, InterruptedException {
        Path past = Files.createDirectory(shop.folder().resolveSibling("shop-history"));
        if (git(shop.folder(), "init", "--template=")) {
            shop.run(DATABASE, create(MODEL));
            commitModel(past, "Open the shop");
            shop.run(DATABASE, "SET search_path = " + MODEL + ";" + DemoShop.resource("staging.sql"));
            commitModel(past, "Add coupons");
            commit(shop.folder(), "Widen totals, and add gift notes and search");
        }
    }

    private void commitModel(Path tree, String message) throws IOException, InterruptedException {
        Pista model = Pista.database(shop.connectionString(DATABASE))
                .option("schemas", MODEL)
                .option("search-path", MODEL)
                .option("omit-schema");
        Files.writeString(tree.resolve("schema.sql"), model.dump());
        commit(tree, message);
    }

    private void commit(Path tree, String message) throws InterruptedException {
        if (git(tree, "--work-tree=.", "add", "--all")) {
            git(tree, "--work-tree=.", "commit", "--message", message);
        }
    }

    /** The user's own settings, such as signing and hooks, have no part in it. */
    private boolean git(Path folder, String... arguments) throws InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                "git",
                "--git-dir=" + shop.folder().resolve(".git"),
                "-c",
                "user.name=Pista demo",
                "-c",
                "user.email=demo@example.com"));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
        builder.environment()
                .putAll(Map.of(
                        "GIT_CONFIG_NOSYSTEM",
                        "1",
                        "GIT_CONFIG_GLOBAL",
                        shop.folder().resolve(".git/none").toString()));
        try {
            return builder.start().waitFor() == 0;
        } catch (IOException notInstalled) {
            return false;
        }
    }
}
