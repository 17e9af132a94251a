package dev.pista.engine.workflow.migration;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One version, and the files that each tool wants for it.
 *
 * @param down null where the folder takes no down scripts
 */
record Migration(
        Version version,
        String name,
        String summary,
        MigrationScript up,
        @Nullable MigrationScript down) {
    List<MigrationFile> files(MigrationTool tool) {
        String stem = version.text() + "_" + name;
        return switch (tool) {
            case FLYWAY ->
                Stream.concat(
                                flyway("V", up, summary),
                                down == null ? Stream.empty() : flyway("U", down, "its undo script"))
                        .toList();
            case GOOSE -> List.of(new MigrationFile(stem + ".sql", summary, goose(requireNonNull(down))));
            case DBMATE ->
                List.of(new MigrationFile(
                        stem + ".sql", summary, dbmate("up", up) + "\n" + dbmate("down", requireNonNull(down))));
            case GOLANG_MIGRATE ->
                List.of(
                        new MigrationFile(stem + ".up.sql", summary, golangMigrate(up)),
                        new MigrationFile(stem + ".down.sql", "its down script", golangMigrate(requireNonNull(down))));
        };
    }

    /** Flyway reads a script's own settings from a file beside it. */
    private Stream<MigrationFile> flyway(String prefix, MigrationScript script, String about) {
        MigrationFile file =
                new MigrationFile(prefix + version.text() + "__" + name + ".sql", about, script.text(sql -> sql));
        String settings = (script.transactional() ? "" : "executeInTransaction=false\n")
                + (file.text().contains("${") ? "placeholderReplacement=false\n" : "");
        return settings.isEmpty()
                ? Stream.of(file)
                : Stream.of(file, new MigrationFile(file.name() + ".conf", "its settings", settings));
    }

    /** {@code NO TRANSACTION} holds for both directions, but statements that are sent together are still one transaction. */
    private String goose(MigrationScript back) {
        String downText = back.transactional() && !up.transactional()
                ? asOneQuery(back.text(sql -> sql).stripTrailing()) + "\n"
                : back.text(Migration::gooseStatement);
        return (up.transactional() ? "" : "-- +goose NO TRANSACTION\n") + "-- +goose Up\n"
                + up.text(Migration::gooseStatement) + "\n-- +goose Down\n" + downText;
    }

    /** goose ends a statement at the first line that ends with a semicolon, and takes any {@code --} for a comment. */
    private static String gooseStatement(String sql) {
        return sql.indexOf(';') == sql.length() - 1 && !sql.contains("--") ? sql : asOneQuery(sql);
    }

    private static String asOneQuery(String sql) {
        return "-- +goose StatementBegin\n" + sql + "\n-- +goose StatementEnd";
    }

    private static String dbmate(String direction, MigrationScript script) {
        return "-- migrate:" + direction + (script.transactional() ? "" : " transaction:false") + "\n"
                + script.text(sql -> sql);
    }

    /** It opens no transaction of its own. */
    private static String golangMigrate(MigrationScript script) {
        String text = script.text(sql -> sql);
        return script.transactional() ? "BEGIN;\n\n" + text + "\nCOMMIT;\n" : text;
    }
}
