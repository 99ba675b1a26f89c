"""When things happen: calendars become moments, and APScheduler wakes the league at them."""
