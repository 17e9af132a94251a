package dev.pista.app.ui.connections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectionFormTest {
    private final ConnectionForm form = new ConnectionForm(SavedConnection.of("", Environment.STAGING, ""));

    @Test
    void aPastedStringFillsTheFieldsAndItsPasswordStaysOutOfTheConnection() {
        form.fill("postgres://app:p%40ss@db1.example:5433/shop?connect_timeout=3");

        assertThat(form.typedPassword()).contains("p@ss");
        assertThat(form.others.get()).isEqualTo("connect_timeout=3");
        SavedConnection connection = form.toConnection();
        assertThat(connection.name()).isEqualTo("shop");
        assertThat(connection.address()).isEqualTo("app@db1.example:5433/shop");
        assertThat(connection.toString()).doesNotContain("p@ss", "p%40ss");
    }

    @Test
    void everyFieldComesBackAsItWasTyped() {
        String typed = "it's a \\ name=x";
        ConnectionForm.FIELDS.forEach(keyword -> form.field(keyword).set(typed));

        ConnectionForm again = new ConnectionForm(form.toConnection());
        assertThat(ConnectionForm.FIELDS)
                .allMatch(keyword -> again.field(keyword).get().equals(typed));
    }

    @ParameterizedTest
    @CsvSource({
        "password=x, use the Password field",
        "sslpassword=x, sslpassword is never saved",
        "dbname=other, dbname is set both in its field and under other parameters"
    })
    void otherParametersHoldNoSecretAndRepeatNoField(String others, String message) {
        form.fill("dbname=shop");
        form.others.set(others);

        assertThatThrownBy(form::toConnection).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            postgres://app:abc@db1/shop      | postgres://app:•••@db1/shop
            postgres://app:ab                | postgres://app:••
            postgres://db1:5433/shop         | postgres://db1:5433/shop
            postgres://db1/shop?password=abc | postgres://db1/shop?password=•••
            password = 'a b' user=app        | password = ••••• user=app
            """)
    void aPasswordIsMaskedWhereverItStands(String typed, String shown) {
        assertThat(ConnectionStringField.masked(typed)).isEqualTo(shown);
    }
}
