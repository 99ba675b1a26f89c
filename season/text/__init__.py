"""What people read, in English and Simplified Chinese: one translator, and one narrator of events."""
