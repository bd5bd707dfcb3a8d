import AsyncStorage from "@react-native-async-storage/async-storage";

/** What is stored, as JSON. */
export interface SaveFile<T> {
  version: number;
  data: T;
}

const KEY = "pet";

export function readSave(): Promise<string | null> {
  return AsyncStorage.getItem(KEY);
}

export function writeSave(text: string): Promise<void> {
  return AsyncStorage.setItem(KEY, text);
}
