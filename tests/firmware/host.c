/* Runs the mission as an ordinary program. */
#include <stdio.h>

#include "mission.h"

void write_text(const char* text) { fputs(text, stdout); }

int main(void) { return fly_mission(); }
