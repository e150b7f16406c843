/* Between the mission and the machine that runs it. */
#ifndef BERTH_TESTS_MISSION_H
#define BERTH_TESTS_MISSION_H

#include <stddef.h>

/* The number of calls that were refused. */
int fly_mission(void);

/* Writes a line of the label, a space and the bytes in hexadecimal, which needs no printf and loses no digit. */
void report(const char* label, const void* bytes, size_t size);

/* The machine provides this. */
void write_text(const char* text);

#endif
