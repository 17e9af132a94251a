package dev.pista.engine.database.connect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.text.PistaException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TargetTest {
    @TempDir
    Path home;

    private Target parse(String text, String... variables) {
        Map<String, String> environment =
                new HashMap<>(Map.of("HOME", home.toString(), "PGSYSCONFDIR", home.toString()));
        for (int i = 0; i < variables.length; i += 2) {
            environment.put(variables[i], variables[i + 1]);
        }
        return Target.parse(text, environment);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            postgres://app:secret@db/shop                   | postgres://app@db:5432/shop
            postgresql://app@[::1]:6000,b/a%20b+c           | postgres://app@[::1]:6000,b:5432/a%20b%2Bc
            postgres://app@db                               | postgres://app@db:5432/app
            postgres:///shop?host=/run/pg&user=app&port=1   | host=/run/pg port=1 dbname=shop user=app
            postgres://app@%2Frun%2Fpg/shop                 | host=/run/pg port=5432 dbname=shop user=app
            postgres://db/shop?user=me@corp                 | postgres://me%40corp@db:5432/shop
            postgres://db:6000/shop?user=me@corp            | postgres://me%40corp@db:6000/shop
            host = a,b port=7 user=app dbname='it\\'s mine' | postgres://app@a:7,b:7/it%27s%20mine
            """)
    void readsBothForms(String text, String description) {
        assertThat(parse(text)).hasToString(description);
    }

    @Test
    void aPasswordSurvivesEncodingAndFormatting() {
        Target target = parse("postgres://app:p%40ss%2F+%20'%5C:x@db/shop");
        assertThat(target.value(Keyword.PASSWORD)).contains("p@ss/+ '\\:x");
        assertThat(parse(ConnectionString.format(target.values()))).isEqualTo(target);
        assertThat(ConnectionString.withoutSecrets("postgres://app:secret@db/shop"))
                .isEqualTo("host=db dbname=shop user=app");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgres://app:hunter@2@db/shop",
                "postgres://app:hunter/2@db/shop",
                "postgres://app:12/hunter@db/shop",
                "postgres://app:hunter%2@db/shop",
                "password='hunter",
                "password=a hunter",
                "mysql://app:hunter@db/shop?a=b",
                "jdbc:postgresql://db/shop?password=hunter",
                "port=hunter",
                "port=70000",
                "sslmode=hunter",
                "host=a,b,c port=1,2",
                "connect_timeout=soon",
                "hots=db",
                "dbname=postgres://app:hunter@db/shop",
                "dbname='host=db password=hunter'",
                "ssh_config=/tmp/x"
            })
    void aBadStringIsRefusedWithoutRepeatingItsPassword(String text) {
        assertThatThrownBy(() -> parse(text))
                .isInstanceOf(PistaException.class)
                .hasMessageStartingWith("invalid connection string: ")
                .hasMessageNotContaining("hunter");
    }

    @Test
    void theStringBeatsTheServiceWhichBeatsTheEnvironment() throws IOException {
        Files.writeString(
                home.resolve(".pg_service.conf"),
                "\uFEFF[other]\r\nhost=no\r\n[shop]\r\n# comment\r\nhost=service\r\nport=1\r\napplication_name=x\r\n[next]\r\nuser=no\r\n");
        Files.writeString(home.resolve("pg_service.conf"), "[shop]\nuser=no\n[system]\nhost=system\n");
        assertThat(parse("port=2", "PGSERVICE", "shop", "PGHOST", "env", "PGUSER", "app", "PGDATABASE", "d"))
                .hasToString("postgres://app@service:2/d");
        assertThat(parse("service=system user=u")).hasToString("postgres://u@system:5432/u");
        assertThat(ServiceFiles.names(Map.of("HOME", home.toString(), "PGSYSCONFDIR", home.toString())))
                .containsExactly("other", "shop", "next", "system");
    }

    @Test
    void aServiceThatIsMissingOrDamagedIsNamed() throws IOException {
        Files.writeString(home.resolve(".pg_service.conf"), "[shop]\nhost db\n");
        assertThatThrownBy(() -> parse("service=shop")).hasMessageEndingWith(".pg_service.conf:2: expected key=value");
        assertThatThrownBy(() -> parse("service=gone")).hasMessageContaining("service \"gone\" not found");
    }

    @Test
    void thePasswordFileGivesItsFirstMatchUnlessOthersCanReadIt() throws IOException {
        Path file = Files.writeString(
                home.resolve(".pgpass"),
                "#*:*:*:*:no\ndb:1:*:app:no\n\\*:*:*:*:no\ndb:*:a\\:b:app:p\\:w\\\\\nlocalhost:*:*:*:local\n*:*:*:*:last\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        assertThat(passwordFor("host=db dbname=a:b user=app")).contains("p:w\\");
        assertThat(passwordFor("host=/var/run/postgresql")).contains("local");
        assertThat(passwordFor("host=elsewhere")).contains("last");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        assertThat(passwordFor("host=elsewhere")).isEmpty();
    }

    @Test
    void aLatin1ByteMattersOnlyInALineThatIsUsed() throws IOException {
        Path file = Files.writeString(home.resolve(".pgpass"), "# für db\nother:*:*:*:ü\ndb:*:*:*:pw\n", ISO_8859_1);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        Files.writeString(home.resolve(".pg_service.conf"), "[shop]\n# für db\nhost=db\n", ISO_8859_1);

        assertThat(passwordFor("service=shop")).contains("pw");
        assertThatThrownBy(() -> passwordFor("host=other")).hasMessageEndingWith(".pgpass:2: the line is not UTF-8");
    }

    private Optional<String> passwordFor(String text) {
        Target target = parse(text);
        return PasswordFile.of(target).lookUp(target.endpoints().get(0), target);
    }
}
