package io.merapi.controllers.admission;

import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.api.model.StatusCause;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionResponse;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionReview;
import io.merapi.api.Fault;
import io.merapi.api.schema.Embedded;
import io.merapi.kube.Failures;
import io.merapi.kube.http.BadRequestException;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An AdmissionReview, and the two ways to answer it. */
record Review(@Nullable Request request) {
  private static final Logger LOG = LoggerFactory.getLogger(Review.class);
  private static final int UNPROCESSABLE = 422;

  /** It refuses nothing. An object that cannot be read is left to its schema, which comes next. */
  AdmissionReview mutate(BiConsumer<Request, Patch> rules) {
    Request asked = asked();
    AdmissionResponse response = new AdmissionResponse();
    response.setAllowed(true);
    try {
      Patch patch = new Patch(asked.subject().value());
      rules.accept(asked, patch);
      if (!patch.isEmpty()) {
        response.setPatchType("JSONPatch");
        response.setPatch(patch.encoded());
      }
    } catch (RuntimeException failure) {
      LOG.warn(
          "Leaving a {} as it is, as it cannot be read: {}",
          asked.subject().at("kind").text(),
          Failures.describe(failure));
    }
    return answer(response);
  }

  AdmissionReview validate(Function<Request, Findings> rules) {
    Findings findings = new Findings();
    try {
      findings.and(rules.apply(asked()));
    } catch (Embedded.Unreadable failure) {
      findings.fault(failure.path().replaceFirst("^\\.", ""), "has a value of the wrong type");
    }
    AdmissionResponse response = new AdmissionResponse();
    response.setAllowed(findings.faults().isEmpty());
    response.setWarnings(findings.warnings().stream().map(Fault::toString).toList());
    if (!findings.faults().isEmpty()) {
      response.setStatus(refusal(findings.faults()));
    }
    return answer(response);
  }

  /** kubectl prints the causes of an Invalid status one a line. Other clients show the message. */
  private Status refusal(List<Fault> faults) {
    Field subject = asked().subject();
    boolean deletes = asked().deletes();
    return new StatusBuilder()
        .withStatus("Failure")
        .withCode(deletes ? HttpURLConnection.HTTP_FORBIDDEN : UNPROCESSABLE)
        .withReason(deletes ? "Forbidden" : "Invalid")
        .withMessage(faults.stream().map(Fault::toString).collect(Collectors.joining("; ")))
        .withNewDetails()
        .withGroup(subject.at("apiVersion").text().replaceFirst("/?[^/]*$", ""))
        .withKind(subject.at("kind").text())
        .withName(subject.at("metadata").at("name").text())
        .withCauses(
            faults.stream()
                .map(fault -> new StatusCause(fault.path(), fault.message(), "FieldValueInvalid"))
                .toList())
        .endDetails()
        .build();
  }

  private Request asked() {
    if (request == null || request.uid() == null) {
      throw new BadRequestException("an AdmissionReview needs request.uid");
    }
    return request;
  }

  private AdmissionReview answer(AdmissionResponse response) {
    response.setUid(asked().uid());
    AdmissionReview answer = new AdmissionReview();
    answer.setResponse(response);
    return answer;
  }
}
