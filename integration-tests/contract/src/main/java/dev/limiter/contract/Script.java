package dev.limiter.contract;

import static java.util.Objects.requireNonNullElse;

import java.util.function.UnaryOperator;

/**
 * What the application under test does with a request, as two request headers say. It answers every
 * path and every method, with {@link #status} and a {@code text/plain} body in UTF-8.
 *
 * @param action from the {@value #ACTION} header; {@link Action#ANSWER} without it
 * @param status from the {@value #STATUS} header; 200 without it
 */
public record Script(Action action, int status) {
  public static final String ACTION = "X-Action";
  public static final String STATUS = "X-Status";

  /** The ways to answer. */
  public enum Action {
    /** Answers {@code ok}. */
    ANSWER,
    /** Returns first, and then sets the status and answers {@code ok} from another thread. */
    ANSWER_LATER,
    /** Throws an unchecked exception that nothing handles, so that the server answers 500. */
    THROW,
    /** Answers with the bytes of the request's body. */
    ECHO_BODY,
    /** Answers with the form field {@code note}, as the server's own API for forms decodes it. */
    ECHO_NOTE
  }

  /** Reads the script through a function that gives a request header, or null. */
  public static Script of(UnaryOperator<String> header) {
    return new Script(
        Action.valueOf(requireNonNullElse(header.apply(ACTION), "ANSWER")),
        Integer.parseInt(requireNonNullElse(header.apply(STATUS), "200")));
  }
}
