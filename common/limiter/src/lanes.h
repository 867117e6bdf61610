// Follows the work that this process has queued, by an event behind each stream's last launch
// or large free.
#pragma once

#include <pthread.h>

#include "driver.h"

// A stream.
struct lane_name {
  int card;
  CUcontext context;
  CUstream stream;
  pthread_t thread; // Tells the per-thread streams apart. It is zero for the others.
};

// False if the stream is on no card of the container's.
bool lane_of(CUstream stream, struct lane_name *name);

// Waits while the stream has a full batch of launches queued. Launches return at once, so a program
// could otherwise queue minutes of work before any of it had been counted.
void lane_await_room(const struct lane_name *name);

// Tells of a launch.
CUresult lane_follow(const struct lane_name *name);

// Tells that the stream has a free queued.
void lane_follow_free(CUstream stream);

// Waits for those frees, and lets the driver see that they are done, so that pools can be trimmed.
void lanes_await_frees(void);

// Has a bit for each card on which a launch has not ended.
uint32_t lanes_busy_cards(void);

// Lets go of the events in the context, or on the card, before the driver destroys them.
void lanes_forget(CUcontext context, int card);

// Stands the lanes still around a call that may destroy the card's events, or may not. If it did,
// give the card, and otherwise NO_CARD.
void lanes_suspend(void);
void lanes_resume(int ended_card);

// Ends all use of the driver, which is about to shut down.
void lanes_close(void);
