package io.merapi.nvml;

import com.sun.jna.Pointer;
import com.sun.jna.ptr.LongByReference;
import com.sun.jna.ptr.PointerByReference;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;

/** The Xid and ECC events of the cards that a session listens to. */
public final class Events {
  private static final long WANTED =
      Constants.NVML_EVENT_TYPE_XID_CRITICAL_ERROR
          | Constants.NVML_EVENT_TYPE_DOUBLE_BIT_ECC_ERROR
          | Constants.NVML_EVENT_TYPE_SINGLE_BIT_ECC_ERROR;

  private static final int WHOLE_CARD = -1;

  private final Binding binding;
  private final PointerByReference set = new PointerByReference();

  /** Kept because a card that has failed may no longer tell its UUID. */
  private final Map<Pointer, String> uuids = new ConcurrentHashMap<>();

  Events(Binding binding) {
    this.binding = binding;
  }

  /** Records the card's events from now on, as far as it has any. A second call does nothing. */
  public synchronized void listenTo(Device device) throws NvmlException {
    Pointer card = device.handle();
    if (uuids.containsKey(card)) {
      return;
    }
    String action = "listen to the card's events";
    String uuid = device.uuid();
    var supported = new LongByReference();
    if (!binding.offers(action, nvml -> nvml.nvmlDeviceGetSupportedEventTypes(card, supported))) {
      return;
    }
    if (set.getValue() == null) {
      binding.require(action, nvml -> nvml.nvmlEventSetCreate(set));
    }
    long types = supported.getValue() & WANTED;
    if (types != 0
        && binding.offers(
            action, nvml -> nvml.nvmlDeviceRegisterEvents(card, types, set.getValue()))) {
      uuids.put(card, uuid);
    }
  }

  /** Empty if none came in time. Closing the session waits for this, so keep the time short. */
  public Optional<Event> next(Duration timeout) throws NvmlException {
    if (uuids.isEmpty()) {
      return Optional.empty();
    }
    var data = new Structs.EventData();
    data.gpuInstanceId = WHOLE_CARD; // The older call leaves it as it is.
    int milliseconds = Math.toIntExact(timeout.toMillis());
    int code = binding.attempt(nvml -> nvml.nvmlEventSetWaitV2(set.getValue(), data, milliseconds));
    if (code == Status.FUNCTION_NOT_FOUND.code()) {
      code = binding.attempt(nvml -> nvml.nvmlEventSetWait(set.getValue(), data, milliseconds));
    }
    return switch (Status.of(code)) {
      case SUCCESS ->
          Optional.ofNullable(data.device).map(uuids::get).map(uuid -> event(uuid, data));
      case TIMEOUT -> Optional.empty();
      default -> throw new NvmlException("wait for events", code);
    };
  }

  private static Event event(String uuid, Structs.EventData data) {
    return data.eventType == Constants.NVML_EVENT_TYPE_XID_CRITICAL_ERROR
        ? new Event.Xid(
            uuid,
            (int) data.eventData,
            data.gpuInstanceId == WHOLE_CARD
                ? OptionalInt.empty()
                : OptionalInt.of(data.gpuInstanceId))
        : new Event.EccError(
            uuid, data.eventType != Constants.NVML_EVENT_TYPE_DOUBLE_BIT_ECC_ERROR);
  }

  void free(Functions nvml) {
    if (set.getValue() != null) {
      nvml.nvmlEventSetFree(set.getValue());
    }
  }
}
