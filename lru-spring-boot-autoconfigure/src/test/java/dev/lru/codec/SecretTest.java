package dev.lru.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretTest {

    private static final byte[] PLAIN = "a cached value".getBytes(UTF_8);
    private static final byte[] KEY = "books 7".getBytes(UTF_8);

    private final Secret secret = Secret.parse(base64(1, 32));

    @Test
    void anotherInstanceOpensWhatWasSealed() {
        Secret other = Secret.parse(base64(1, 32));

        assertThat(other.open(secret.seal(PLAIN, KEY), KEY)).isEqualTo(PLAIN);
        assertThat(other.open(secret.seal(new byte[0], KEY), KEY)).isEmpty();
        assertThat(new String(secret.seal(PLAIN, KEY), UTF_8)).doesNotContain("cached");
    }

    @Test
    void nothingOpensUnderAnotherSecretOrKeyOrAfterAChange() {
        byte[] sealed = secret.seal(PLAIN, KEY);

        assertThat(Secret.parse(base64(2, 32)).open(sealed, KEY)).isNull();
        assertThat(secret.open(sealed, "books 8".getBytes(UTF_8))).isNull();
        for (int i = 0; i < sealed.length; i++) {
            byte[] changed = sealed.clone();
            changed[i] ^= 1;
            assertThat(secret.open(changed, KEY)).isNull();
            assertThat(secret.open(Arrays.copyOf(sealed, i), KEY)).isNull();
        }
        assertThat(secret.open(sealed, KEY)).isEqualTo(PLAIN);
    }

    @Test
    void aKeySealsOnlySoManyValuesAndEachWithItsOwnNonce() {
        Secret changing = new Secret(Base64.getDecoder().decode(base64(1, 32)), 10);

        List<byte[]> sealed =
                Stream.generate(() -> changing.seal(PLAIN, KEY)).limit(100).toList();

        assertThat(sealed.stream()
                        .map(each -> HexFormat.of().formatHex(each, 0, 16))
                        .distinct())
                .hasSize(10);
        assertThat(sealed.stream().map(each -> HexFormat.of().formatHex(each, 16, 28)))
                .doesNotHaveDuplicates();
        assertThat(sealed).allMatch(each -> Arrays.equals(secret.open(each, KEY), PLAIN));
    }

    @Test
    void aNameRestsOnTheTextAndTheSecret() {
        assertThat(secret.name(KEY))
                .hasSize(32)
                .isEqualTo(Secret.parse(base64(1, 32)).name(KEY))
                .isNotEqualTo(secret.name(PLAIN))
                .isNotEqualTo(Secret.parse(base64(2, 32)).name(KEY));
    }

    @Test
    void aSecretIsReadAsPeoplePasteIt() {
        String text = base64(3, 128);
        assertThat(text).contains("+", "/", "=");

        assertThat(List.of(
                        text + "\n",
                        "\uFEFF \u00A0" + text,
                        '"' + text + '"',
                        "'" + text + "'",
                        text.substring(0, 64) + "\r\n" + text.substring(64),
                        text.replace("=", ""),
                        text.replace('+', '-').replace('/', '_')))
                .allMatch(pasted -> Arrays.equals(
                        Secret.parse(pasted).name(KEY), Secret.parse(text).name(KEY)));
    }

    @ParameterizedTest
    @CsvSource({
        "'\t', is not set",
        "correct horse!, is not Base64",
        "changeme, 'has 6 bytes, and needs at least 32'",
        "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=, is not random"
    })
    void aBadSecretIsExplainedAndNeverShown(String text, String fault) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Secret.parse(text))
                .withMessageContaining(fault)
                .withMessageNotContaining(text)
                .withNoCause();
    }

    private static String base64(long seed, int length) {
        byte[] bytes = new byte[length];
        new Random(seed).nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }
}
