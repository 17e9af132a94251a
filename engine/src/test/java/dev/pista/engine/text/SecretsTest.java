package dev.pista.engine.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER ROLE r PASSWORD 'it''s hunter'",
                "ALTER ROLE r PASSWORD E'a\\'hunter'",
                "ALTER ROLE r PASSWORD $p$hunter$p$",
                "EXECUTE 'ALTER ROLE r PASSWORD ''hunter'''",
                "SELECT dblink('password=hunter host=h')",
                "SELECT dblink('host = h password = hunter')",
                "SELECT dblink('user=''a b''\n  password=''the hunter''')",
                "SELECT dblink('host=h ' || ' password=hunter')",
                "SELECT dblink($$host=h sslpassword=hunter$$)",
                "SELECT dblink('postgres://u:a@hunter@h/d')",
                "SELECT dblink('postgres://h/d?user=u&password=hunter')",
                "COPY t FROM PROGRAM 'PGPASSWORD=hunter psql'"
            })
    void aPasswordInSqlIsHidden(String sql) {
        assertThat(Secrets.hideInSql(sql)).contains(Secrets.HIDDEN).doesNotContain("hunter");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UPDATE users SET password=crypt($1, gen_salt('bf'))",
                "UPDATE users SET name=$1, password=$2 WHERE id=$3 AND password=$4",
                "SELECT 1 FROM users u WHERE u.password=given",
                "SELECT dblink(format('host=%s password=%s', h, p)), dblink('password=' || p)",
                "COMMENT ON COLUMN users.password IS 'kept'"
            })
    void codeThatMentionsAPasswordIsKept(String sql) {
        assertThat(Secrets.hideInSql(sql)).isEqualTo(sql);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "unexpected argument postgress://u:a/hunter@h/d",
                "cannot read postgres:/u:hunter@h/d: no such file",
                "cannot read host=h password = 'it\\'s hunter'",
                "unknown command sslpassword=hunter",
                "3 | CREATE ROLE r PASSWORD 'hunter' oops;"
            })
    void aPasswordInAMessageIsHidden(String message) {
        assertThat(Secrets.hideInMessage(message)).contains(Secrets.HIDDEN).doesNotContain("hunter");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER ROLE r PASSWORD'hunter'",
                "ALTER ROLE r PASSWORD /* it's new */ U&'hunter'",
                "ALTER ROLE r PASSWORD 'x'\n'hunter'",
                "ALTER ROLE r PASSWORD \"hunter\"",
                "ALTER ROLE r PASSWORD 'hunter and then the server cut it o",
                "ALTER ROLE r PASSWORD $p$hunter and then the server cut it o",
                "ALTER ROLE r PASSWORD 'x' -- was hunter",
                "DO $$BEGIN EXECUTE format('ALTER ROLE r PASSWORD %L', 'hunter'); END$$",
                "INSERT INTO users (name, password_hash) VALUES ('a', md5('hunter'))",
                "UPDATE users SET word = crypt('it''s hunter', gen_salt('bf'))",
                "CREATE SUBSCRIPTION s CONNECTION 'postgres://u:hunter@h/d' PUBLICATION p"
            })
    void aPasswordInAnotherSessionsQueryIsHidden(String query) {
        String shown = Secrets.hideInQuery(query);
        assertThat(shown)
                .startsWith(query.substring(0, 3))
                .contains(Secrets.HIDDEN)
                .doesNotContain("hunter");
        assertThat(Secrets.hideInQuery(shown)).isEqualTo(shown);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT * FROM passengers WHERE name = 'a' -- report", "UPDATE users SET password = $1"})
    void aQueryWithoutAPasswordIsShownAsItIs(String query) {
        assertThat(Secrets.hideInQuery(query)).isEqualTo(query);
    }
}
