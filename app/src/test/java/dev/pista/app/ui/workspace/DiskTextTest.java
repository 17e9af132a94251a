package dev.pista.app.ui.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DiskTextTest {
    @Test
    void newLinesTakeTheUsualEndingAndTheMarkStays() {
        DiskText file = new DiskText("\uFEFFa\r\nb\r\n");
        assertThat(file.text()).isEqualTo("a\nb\n");
        assertThat(file.with("a\nnew\nb\nlast").stored()).isEqualTo("\uFEFFa\r\nnew\r\nb\r\nlast");
    }

    @Test
    void mixedEndingsStayWithTheirLines() {
        DiskText file = new DiskText("a\r\nb\n\r\nc\r\n\n");
        assertThat(file.with(file.text()).stored()).isEqualTo(file.stored());
        assertThat(file.with("new\nb\na\n").stored()).isEqualTo("new\r\nb\na\r\n");
    }

    @Test
    void aCarriageReturnInALiteralSurvivesAnEdit() {
        DiskText file = new DiskText("SELECT 'a\r\nb\rc\nd';\r\nSELECT 2;\n");
        assertThat(file.text()).doesNotContain("\r");
        assertThat(file.with(file.text()).stored()).isEqualTo(file.stored());
        assertThat(file.with(file.text().replace("'a", "'x")).stored())
                .isEqualTo("SELECT 'x\r\nb\rc\nd';\r\nSELECT 2;\n");
    }

    @Test
    void anEditNeverTurnsALineEndIntoDataOrBack() {
        DiskText file = new DiskText("SELECT 'a\r\nb';\r\nSELECT 2;\r\n-- last\n");
        assertThat(file.with(file.text().replace("-- last\n", "")).stored()).isEqualTo("SELECT 'a\r\nb';\nSELECT 2;\n");
        assertThat(file.with(file.text() + "SELECT 'c\nd';\n").stored()).contains("'a\r\nb'", "'c\nd'");
    }
}
