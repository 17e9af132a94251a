package dev.pista.engine.testing;

import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.database.connect.Target;
import java.nio.file.Path;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.flywaydb.database.postgresql.PostgreSQLConfigurationExtension;
import org.postgresql.ds.PGSimpleDataSource;

/** The real Flyway, on a test's database. */
public final class Flyways {
    private Flyways() {}

    /** With its default settings. */
    public static FluentConfiguration on(Target target, Path folder) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl("jdbc:postgresql://" + target.describe().replaceFirst(".*@", "") + "?sslmode=disable");
        source.setUser(target.value(Keyword.USER).orElseThrow());
        source.setPassword(target.value(Keyword.PASSWORD).orElse(""));
        // A concurrent build that waits for Flyway itself would never end.
        source.setSocketTimeout(20);
        return Flyway.configure()
                .dataSource(source)
                .locations("filesystem:" + folder)
                .baselineOnMigrate(true)
                .baselineVersion("0");
    }

    /** With the setting that CONCURRENTLY needs. */
    public static FluentConfiguration withSessionLock(Target target, Path folder) {
        FluentConfiguration flyway = on(target, folder);
        flyway.getConfigurationExtension(PostgreSQLConfigurationExtension.class).setTransactionalLock(false);
        return flyway;
    }
}
