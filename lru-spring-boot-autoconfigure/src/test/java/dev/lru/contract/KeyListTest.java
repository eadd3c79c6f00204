package dev.lru.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyListTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "10\n-2\n10\n7\n",
                "10\n-2\n10\n7",
                "\uFEFF10\r\n-2\r\n10\r\n7\r\n\u001A",
                "10\r-2\r10\r7\r",
                "\n\n10\n\n \n-2\n,,\n\"\"\n10\n7\n\n",
                "  10\t\n\u00A0-2\n10\u200B \n\t7",
                "\"10\"\n'-2'\n\" 10 \"\n7",
                "10,\n-2;;\n,10\n\"7\",",
                "product\n10\n-2\n10\n7",
                "Requests, week 12\n\nkey\n-----\n10\n-2\n10\n7",
                "# exported\n10\n#\n-2\n10\n# lunch\n7"
            })
    void numbersAsPeopleSaveThem(String text) throws IOException {
        assertThat(Texts.keys(text)).containsExactly("10", "-2", "10", "7");
        assertThat(Texts.keys(Texts.gzip(text.getBytes(UTF_8)))).containsExactly("10", "-2", "10", "7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Key\n", "sep=;\nkey\n", "```csv\n", "\"cache_key\"\n", "Pages on Monday\n\nURL\n"})
    void wordsUnderATitle(String title) throws IOException {
        assertThat(Texts.keys(title + "/café\n#top\n/café\n7\n")).containsExactly("/café", "#top", "/café", "7");
    }

    @Test
    void aFirstRowThatIsAKeyIsNoTitle() throws IOException {
        assertThat(Texts.keys("id\nname\nid\n")).containsExactly("id", "name", "id");
        assertThat(Texts.keys("hot-key\ncold-key\n")).containsExactly("hot-key", "cold-key");
        assertThat(Texts.keys("San Jose\nRome\nSan Juan\nOslo"))
                .containsExactly("San Jose", "Rome", "San Juan", "Oslo");
        assertThat(Texts.keys("page one\npage two\nindex\n")).containsExactly("page one", "page two", "index");
    }

    @Test
    void separatorsWithinBracketsOrQuotesBelongToTheKey() throws IOException {
        assertThat(Texts.keys("SimpleKey [1, (2)]\n\"a, b\"\n\"say \"\"a\"\", b\"\n\"get 1\"\n\"\n"))
                .containsExactly("SimpleKey [1, (2)]", "a, b", "say \"\"a\"\", b", "get 1", "\"");
        assertThat(Texts.keys("1\n2\n\"home\"\n")).containsExactly("1", "2", "home");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1/2//oops/3                 | 4 | "oops" is not a number, as the other keys are
            1/-                         | 2 | "-" is not a number
            1.5/2/3                     | 1 | "1.5" is not a number
            a/b/c/d/e/f/1/2/3/4/5/6     | 6 | "f" is not a number
            0,17/1,18                   | 1 | "0,17" has several columns
            a/[b];c                     | 2 | "[b];c" has several columns
            "a","b"/c                   | 1 | has several columns
            17 200/18 404               | 1 | "17 200" has several columns
            1.23457E+11/1.23457E+11     | 1 | a spreadsheet has rounded
            get 1/put 1 weight=2        | 1 | does not begin with "lru-operations 1"
            key                         | 1 | the file holds a title, but no keys
            / /                         | 1 | the file holds no keys and no operations
            """)
    void aBrokenLineIsNamedWithItsCause(String lines, int lineNumber, String cause) {
        for (String ending : new String[] {"\n", "\r\n", "\r"}) {
            assertThatThrownBy(() -> Texts.keys(lines.replace("/", ending)))
                    .isInstanceOf(MalformedListException.class)
                    .hasMessageStartingWith("list, line " + lineNumber + ": ")
                    .hasMessageContaining(cause);
        }
    }

    @Test
    void aFaultFarIntoTheFileHasItsLineNumber() {
        assertThatThrownBy(() -> Texts.keys("12345\r\n".repeat(5000) + "total\r\n"))
                .hasMessageContaining("line 5001:");
    }

    @Test
    void aMessageQuotesLittleOfALineAndNoControlCharacter() {
        assertThatThrownBy(() -> Texts.keys("1\n2\na\u001B" + "b".repeat(39)))
                .hasMessageContaining("\"a?" + "b".repeat(38) + "...\"");
        assertThatThrownBy(() -> Texts.keys("1\n2\n" + "b".repeat(40))).hasMessageContaining("b\" is not");
    }

    @Test
    void otherEncodingsAreRefusedRatherThanMergingKeys() {
        assertThatThrownBy(() -> Texts.keys("a\né\nè\n".getBytes(ISO_8859_1)))
                .hasMessageContaining("line 2: this is not UTF-8");
        assertThatThrownBy(() -> Texts.keys("1\n2\n".getBytes(UTF_16LE)))
                .hasMessageContaining("line 1: this is not UTF-8");
    }

    @Test
    void damagedGzipIsRefused() throws IOException {
        byte[] whole = Texts.gzip("1\n2\n3\n".getBytes(UTF_8));
        for (int length = 2; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> Texts.keys(cut))
                    .isInstanceOf(MalformedListException.class)
                    .hasMessageContaining("damaged or cut short")
                    .hasCauseInstanceOf(EOFException.class);
        }
        whole[whole.length - 5]++;
        assertThatThrownBy(() -> Texts.keys(whole)).hasMessageContaining("damaged or cut short");
    }

    @Test
    void aFloodOfEmptyGzipMembersIsRefused() throws IOException {
        String member = new String(Texts.gzip(new byte[0]), ISO_8859_1);

        assertThatThrownBy(() -> Texts.keys(member.repeat(100_000).getBytes(ISO_8859_1)))
                .isInstanceOf(MalformedListException.class);
    }

    @Test
    void anEndlessLineIsRefusedAtTheLimit() throws IOException {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return 'k';
            }
        };

        assertThatThrownBy(() -> new Lines("list", endless).next())
                .hasMessage("list, line 1: the line is longer than the limit of 4096 characters");
        assertThat(Texts.keys("k".repeat(4096))).containsExactly("k".repeat(4096));
    }

    @Test
    void theLimitsOnAFileCountUnzippedTextAndBlankLines() throws IOException {
        byte[] zipped = Texts.gzip(("1" + "\n".repeat(1000)).getBytes(UTF_8));

        assertThat(openingOf(zipped, 1000, 1001)).isEqualTo(1);
        assertThatThrownBy(() -> openingOf(zipped, 999, 1001)).hasMessageContaining("line 1000: the file is longer");
        assertThatThrownBy(() -> openingOf(zipped, 1000, 1000)).hasMessageContaining("limit of 1000 characters");
    }

    private static int openingOf(byte[] bytes, long maxLines, long maxCharacters) throws IOException {
        return new Rows(new Lines("list", new ByteArrayInputStream(bytes), maxLines, maxCharacters))
                .opening()
                .size();
    }
}
