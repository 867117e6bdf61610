// Follows the work that this process has queued, by an event behind each stream's last launch.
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

// Waits while the stream has a full batch of launches queued. Launches return at once, so a program
// could otherwise queue minutes of work before any of it had been counted.
void lane_await_room(const struct lane_name *name);

// Tells of a launch.
CUresult lane_follow(const struct lane_name *name);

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
