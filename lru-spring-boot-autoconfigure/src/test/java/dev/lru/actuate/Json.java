package dev.lru.actuate;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import java.net.http.HttpResponse;
import org.springframework.test.json.JsonContent;
import org.springframework.test.json.JsonContentAssert;

final class Json {

    private Json() {}

    static JsonContentAssert assertAnswer(HttpResponse<String> response) {
        return assertAnswer(response, 200);
    }

    static JsonContentAssert assertAnswer(HttpResponse<String> response, int status) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        return new JsonContent(response.body()).assertThat();
    }

    static <T> T read(HttpResponse<String> response, String path) {
        return JsonPath.read(response.body(), path);
    }
}
