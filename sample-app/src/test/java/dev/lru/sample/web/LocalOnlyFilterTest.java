package dev.lru.sample.web;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.mock.web.MockFilterChain;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;

class LocalOnlyFilterTest {

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            curl                 | 200 | POST | 127.0.0.1:8080    |                       |             |
            the home page        | 200 | POST | localhost:8080    | http://localhost:8080 | same-origin | empty
            a link from anywhere | 200 | GET  | localhost:8080    |                       | cross-site  | document
            another name for us  | 403 | GET  | site.example:8080 |                       | same-origin | empty
            another site's fetch | 403 | POST | localhost:8080    | https://site.example  |             |
            another site's form  | 403 | POST | localhost:8080    |                       | cross-site  | document
            another site's image | 403 | GET  | localhost:8080    |                       | cross-site  | image
            another local port   | 403 | GET  | localhost:8080    |                       | same-site   | iframe
            a page in a sandbox  | 403 | POST | localhost:8080    | null                  |             |
            """)
    void admitsOnlyTheUsersOwnRequests(
            String sender, int status, String method, String host, String origin, String site, String destination)
            throws Exception {
        MockHttpServletRequest request = new MockHttpServletRequest(method, "/actuator/lru/pages");
        addHeader(request, "Host", host);
        addHeader(request, "Origin", origin);
        addHeader(request, "Sec-Fetch-Site", site);
        addHeader(request, "Sec-Fetch-Dest", destination);
        MockHttpServletResponse response = new MockHttpServletResponse();
        MockFilterChain application = new MockFilterChain();

        new LocalOnlyFilter().doFilter(request, response, application);

        assertThat(response.getStatus()).as(sender).isEqualTo(status);
        assertThat(application.getRequest() != null).as("passed on").isEqualTo(status == 200);
    }

    private static void addHeader(MockHttpServletRequest request, String name, String value) {
        if (value != null) {
            request.addHeader(name, value);
        }
    }
}
