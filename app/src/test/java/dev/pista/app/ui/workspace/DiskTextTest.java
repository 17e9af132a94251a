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
}
